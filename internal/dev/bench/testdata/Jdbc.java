import java.lang.management.ManagementFactory;
import java.sql.*;

// fetch HIVE_URL QUERY   reads a result twice, and prints the second pass's CPU nanoseconds and checksum.
// export HIVE_URL QUERY MYSQL_URL   copies 11 BIGINTs and a string into the table t, in one transaction.
public class Jdbc {
    public static void main(String[] args) throws Exception {
        Class.forName("org.apache.hive.jdbc.HiveDriver");
        try (Connection hive = DriverManager.getConnection(args[1], "anonymous", "anonymous")) {
            if (args[0].equals("export")) {
                export(query(hive, args[2]), args[3]);
                return;
            }
            fetch(query(hive, args[2]));
            long before = cpu(), sum = fetch(query(hive, args[2]));
            System.out.println((cpu() - before) + " " + sum);
        }
    }

    static long cpu() {
        return ((com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime();
    }

    static ResultSet query(Connection hive, String sql) throws SQLException {
        Statement statement = hive.createStatement();
        statement.setFetchSize(10000);
        return statement.executeQuery(sql);
    }

    static long fetch(ResultSet rows) throws SQLException {
        long sum = 0;
        while (rows.next()) {
            for (int i = 1; i <= 17; i++) {
                String text = rows.getString(i);
                sum += i * text.length() + text.charAt(text.length() - 1);
            }
        }
        return sum;
    }

    static void export(ResultSet rows, String url) throws SQLException {
        try (Connection mysql = DriverManager.getConnection(url + "?rewriteBatchedStatements=true&useSSL=false", "root", "")) {
            mysql.setAutoCommit(false);
            PreparedStatement insert = mysql.prepareStatement("INSERT INTO t VALUES (?,?,?,?,?,?,?,?,?,?,?,?)");
            for (int count = 1; rows.next(); count++) {
                for (int i = 1; i <= 11; i++) {
                    insert.setLong(i, rows.getLong(i));
                }
                insert.setString(12, rows.getString(12));
                insert.addBatch();
                if (count % 1000 == 0) {
                    insert.executeBatch();
                }
            }
            insert.executeBatch();
            mysql.commit();
        }
    }
}
