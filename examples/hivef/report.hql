# A day's page views and visitors, for each campaign.
SET hive.cli.print.header=true;

WITH visits AS (
  SELECT stack(4,
    'spring', 'u1', '2015-01-01',
    'spring', 'u1', '2015-01-01',
    '新年', 'u2', '2015-01-01',
    'spring', 'u3', '2015-01-02') AS (campaign, visitor, dt)
)
SELECT campaign, count(*) AS pv, count(DISTINCT visitor) AS uv
FROM visits
WHERE dt = '{$date}' -- it's one day at a time
GROUP BY campaign;
