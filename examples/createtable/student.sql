CREATE TABLE IF NOT EXISTS student (
  id int COMMENT '主键id',
  name varchar(100) COMMENT 'name',
  age int COMMENT '年龄'
) CHARSET utf8mb4;
