import java.nio.file.*;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.util.Bytes;

// single|buffered ZOOKEEPER TABLE FILE ROWS COLUMN...
//     writes events, and prints the nanoseconds that took.
// The clock starts once the file is in memory and the connection is open.
public class Puts {
    static final int BUCKETS = 50;

    // The columns that make the row key. The app key gets no cell of its own.
    static final int DEVICE_ID = 0;
    static final int APP_KEY = 1;

    public static void main(String[] args) throws Exception {
        boolean single = args[0].equals("single");
        String zookeeper = args[1];
        TableName name = TableName.valueOf(args[2]);
        Path file = Paths.get(args[3]);
        int count = Integer.parseInt(args[4]);
        byte[][] qualifiers = Arrays.stream(args).skip(5).map(Bytes::toBytes).toArray(byte[][]::new);
        byte[] family = Bytes.toBytes("cf");

        List<String> lines = Files.readAllLines(file).subList(0, count);
        String[][] rows = lines.stream().map(line -> line.split("\t")).toArray(String[][]::new);

        Configuration conf = HBaseConfiguration.create();
        conf.set("hbase.zookeeper.quorum", zookeeper);
        try (Connection hbase = ConnectionFactory.createConnection(conf);
                Table table = hbase.getTable(name);
                BufferedMutator buffer = hbase.getBufferedMutator(name)) {
            table.exists(new Get(family)); // opens the connection

            long start = System.nanoTime();
            for (String[] row : rows) {
                Put put = new Put(rowKey(row));
                for (int i = 0; i < row.length; i++) {
                    if (i != APP_KEY) {
                        put.addColumn(family, qualifiers[i], Bytes.toBytes(row[i]));
                    }
                }
                if (single) {
                    table.put(put);
                } else {
                    buffer.mutate(put);
                }
            }
            buffer.flush();
            System.out.println(System.nanoTime() - start);
        }
    }

    static byte[] rowKey(String[] row) {
        String body = row[APP_KEY] + "|" + row[DEVICE_ID];
        int bucket = Math.abs(body.hashCode()) % BUCKETS;
        String salt = String.valueOf(1000 + bucket).substring(1); // padded to three digits
        return Bytes.toBytes(salt + "|" + body);
    }
}
