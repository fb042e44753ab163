// Runs an HDFS cluster for each argument, which names a folder of settings.
var hadoop = Packages.org.apache.hadoop;
var Path = hadoop.fs.Path;
var NameNode = hadoop.hdfs.server.namenode.NameNode;
var DataNode = hadoop.hdfs.server.datanode.DataNode;

function settingsOf(folder) {
    var conf = new hadoop.hdfs.HdfsConfiguration();
    conf.addResource(new Path(folder, 'core-site.xml'));
    return conf;
}

function startCluster(folder, dataNodes) {
    NameNode.format(settingsOf(folder));
    NameNode.createNameNode([], settingsOf(folder));

    for (var i = 0; i < dataNodes; i++) {
        var conf = settingsOf(folder);
        conf.set('dfs.datanode.data.dir', conf.get('hadoop.tmp.dir') + '/data-' + i);
        DataNode.createDataNode([], conf);
    }

    var fs = hadoop.fs.FileSystem.get(settingsOf(folder));
    while (fs.getDataNodeStats().length < dataNodes) {
        java.lang.Thread.sleep(100);
    }
    makeSharedFolder(fs, new Path('/tmp'));
    makeSharedFolder(fs, new Path('/user'));
    return fs;
}

function makeSharedFolder(fs, folder) {
    fs.mkdirs(folder);
    fs.setPermission(folder, new hadoop.fs.permission.FsPermission('777'));
}

// The smallest policy needs two DataNodes, and does without its parity if there is no third.
function writeErasureCodedFile(fs) {
    var policy = 'XOR-2-1-1024k';
    var folder = new Path('/erasure-coded');
    fs.enableErasureCodingPolicy(policy);
    makeSharedFolder(fs, folder);
    fs.setErasureCodingPolicy(folder, policy);

    var file = fs.create(new Path(folder, 'file'));
    file.writeBytes('1,a\n');
    file.close();
}

// Without this, a second server's metrics clash with those of the first.
hadoop.metrics2.lib.DefaultMetricsSystem.setMiniClusterMode(true);

try {
    writeErasureCodedFile(startCluster(arguments[0], 2));
    for (var i = 1; i < arguments.length; i++) {
        startCluster(arguments[i], 1);
    }
} catch (failure) {
    print(failure);
    java.lang.System.exit(1); // the servers' threads would keep the process alive
}
print('All clusters are ready');
java.lang.Thread.currentThread().join();
