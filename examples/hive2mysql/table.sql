CREATE TABLE IF NOT EXISTS rpt_sale_daily (campaign varchar(50), pv bigint, uv bigint, dt date, KEY (dt)) CHARSET utf8mb4;
