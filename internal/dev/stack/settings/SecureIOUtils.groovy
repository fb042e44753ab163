package org.apache.hadoop.io

import org.apache.hadoop.conf.Configuration
import org.apache.hadoop.fs.FSDataInputStream
import org.apache.hadoop.fs.FileSystem
import org.apache.hadoop.fs.Path

// Takes the place of Hadoop's class. With Kerberos, that checks who owns a job's spill files, by native code
// that is in no jar, so every job with a reducer would fail.
class SecureIOUtils {
    static FSDataInputStream openFSDataInputStream(File file, String owner, String group) {
        FileSystem.getLocal(new Configuration()).raw.open(new Path(file.absolutePath))
    }
}
