-- A small partition of events: hivef examples/hive2hbase/sample.hql -table ods_event_detail -rows 1000
CREATE TABLE IF NOT EXISTS {$table} (
  deviceId string, shortappkey string, province string, city string, factory string, phoneOS string, networkType string,
  deviceScreenStr string, operateTypeStr string, appKey string, user_name string, user_sex string, user_age string,
  user_education string, user_occupation string, source_channel string, urlTime string
) PARTITIONED BY (dt string);

INSERT OVERWRITE TABLE {$table} PARTITION (dt = '20190718')
SELECT if(n % 100 = 99, ' ', concat('dev', n % 700)), if(n % 7 = 0, NULL, concat('app0', n % 7)), '浙江', if(n % 3 = 0, '', '杭州'),
  'factory', 'android', 'wifi', '1080x1920', 'open', 'key', concat('user', n), 'f', CAST(18 + n % 40 AS string),
  'college', 'engineer', 'store', CAST(1563408000000 + n % 900 AS string)
FROM (SELECT posexplode(split(repeat('x,', {$rows} - 1), ',')) AS (n, blank)) numbers;
