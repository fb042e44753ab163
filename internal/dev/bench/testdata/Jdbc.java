import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.sql.*;

// fetch HIVE_URL QUERY
//     reads a result twice, and prints the second pass's CPU nanoseconds and checksum.
// export HIVE_URL QUERY MYSQL_URL
//     copies 11 BIGINTs and a string into the table t, in one transaction.
public class Jdbc {
    static final int EVENT_COLUMNS = 17;
    static final int BIGINT_COLUMNS = 11;
    static final int FETCH_SIZE = 10000;
    static final int BATCH_SIZE = 1000;

    public static void main(String[] args) throws Exception {
        String mode = args[0];
        String hiveUrl = args[1];
        String sql = args[2];

        Class.forName("org.apache.hive.jdbc.HiveDriver");
        try (Connection hive = DriverManager.getConnection(hiveUrl, "anonymous", "anonymous")) {
            if (mode.equals("export")) {
                String mysqlUrl = args[3];
                export(query(hive, sql), mysqlUrl);
                return;
            }

            fetch(query(hive, sql)); // warms the JVM
            long before = cpu();
            long sum = fetch(query(hive, sql));
            System.out.println((cpu() - before) + " " + sum);
        }
    }

    static long cpu() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime();
    }

    static ResultSet query(Connection hive, String sql) throws SQLException {
        Statement statement = hive.createStatement();
        statement.setFetchSize(FETCH_SIZE);
        return statement.executeQuery(sql);
    }

    static long fetch(ResultSet rows) throws SQLException {
        long sum = 0;
        while (rows.next()) {
            for (int i = 1; i <= EVENT_COLUMNS; i++) {
                String text = rows.getString(i);
                sum += i * text.length() + text.charAt(text.length() - 1);
            }
        }
        return sum;
    }

    static void export(ResultSet rows, String url) throws SQLException {
        String options = "?rewriteBatchedStatements=true&useSSL=false";
        try (Connection mysql = DriverManager.getConnection(url + options, "root", "")) {
            mysql.setAutoCommit(false);
            PreparedStatement insert = mysql.prepareStatement("INSERT INTO t VALUES (?,?,?,?,?,?,?,?,?,?,?,?)");
            for (int count = 1; rows.next(); count++) {
                for (int i = 1; i <= BIGINT_COLUMNS; i++) {
                    insert.setLong(i, rows.getLong(i));
                }
                insert.setString(BIGINT_COLUMNS + 1, rows.getString(BIGINT_COLUMNS + 1));
                insert.addBatch();
                if (count % BATCH_SIZE == 0) {
                    insert.executeBatch();
                }
            }
            insert.executeBatch();
            mysql.commit();
        }
    }
}
