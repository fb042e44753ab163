import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Scanner;

// Reads two parts on each line, in Base64, and prints the key that a Java job makes of them.
public class Keys {
    public static void main(String[] args) {
        for (Scanner in = new Scanner(System.in); in.hasNextLine(); ) {
            String[] parts = in.nextLine().split(",", -1);
            String first = decode(parts[0]), second = decode(parts[1]);
            String body = first.chars().allMatch(Character::isWhitespace) ? second : first + "|" + second;
            String key = String.format("%03d|%s", Math.abs(body.hashCode()) % 50, body);
            System.out.println(Base64.getEncoder().encodeToString(key.getBytes(StandardCharsets.UTF_8)));
        }
    }

    static String decode(String text) {
        return new String(Base64.getDecoder().decode(text), StandardCharsets.UTF_8);
    }
}
