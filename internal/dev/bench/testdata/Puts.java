import java.nio.file.*;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.util.Bytes;

// single|buffered ZOOKEEPER TABLE FILE ROWS COLUMN...   writes events, and prints the nanoseconds that took.
// The clock starts once the file is in memory and the connection is open.
public class Puts {
    public static void main(String[] args) throws Exception {
        Configuration conf = HBaseConfiguration.create();
        conf.set("hbase.zookeeper.quorum", args[1]);
        List<String> lines = Files.readAllLines(Paths.get(args[3])).subList(0, Integer.parseInt(args[4]));
        String[][] rows = lines.stream().map(line -> line.split("\t")).toArray(String[][]::new);
        byte[] family = Bytes.toBytes("cf");
        byte[][] qualifiers = java.util.Arrays.stream(args).skip(5).map(Bytes::toBytes).toArray(byte[][]::new);
        TableName name = TableName.valueOf(args[2]);
        try (Connection hbase = ConnectionFactory.createConnection(conf); Table table = hbase.getTable(name);
                BufferedMutator buffer = hbase.getBufferedMutator(name)) {
            table.exists(new Get(family));
            long start = System.nanoTime();
            for (String[] row : rows) {
                String body = row[1] + "|" + row[0];
                Put put = new Put(Bytes.toBytes(String.valueOf(1000 + Math.abs(body.hashCode()) % 50).substring(1) + "|" + body));
                for (int i = 0; i < row.length; i++) {
                    if (i != 1) {
                        put.addColumn(family, qualifiers[i], Bytes.toBytes(row[i]));
                    }
                }
                if (args[0].equals("single")) {
                    table.put(put);
                } else {
                    buffer.mutate(put);
                }
            }
            buffer.flush();
            System.out.println(System.nanoTime() - start);
        }
    }
}
