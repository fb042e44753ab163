-- For each day, platform and KPI: how many visitors made 1, 2, 3... page views.
WITH views AS (
  SELECT pl, {$day} AS created, u_ud, u_sd
  FROM {$events}
  WHERE en = 'e_pv' AND pl IS NOT NULL AND p_url IS NOT NULL
),
visitors AS (
  SELECT pl, created, kpi, count(*) AS n
  FROM views LATERAL VIEW explode(map({$user_kpi}, u_ud, {$session_kpi}, u_sd)) each_kpi AS kpi, visitor
  WHERE created >= '{$sd}' AND created < '{$ed}' AND visitor IS NOT NULL
  GROUP BY pl, created, kpi, visitor
)
SELECT if(total, 'all', pl) AS platform, created, kpi AS kpi_dimension_id,
  count(if(n = 1, 1, NULL)) AS pv1,
  count(if(n = 2, 1, NULL)) AS pv2,
  count(if(n = 3, 1, NULL)) AS pv3,
  count(if(n = 4, 1, NULL)) AS pv4,
  count(if(n BETWEEN 5 AND 9, 1, NULL)) AS pv5_10,
  count(if(n BETWEEN 10 AND 29, 1, NULL)) AS pv10_30,
  count(if(n BETWEEN 30 AND 59, 1, NULL)) AS pv30_60,
  count(if(n >= 60, 1, NULL)) AS pv60_plus
FROM visitors LATERAL VIEW explode(array(false, true)) twice AS total
GROUP BY total, if(total, 'all', pl), created, kpi
