// Runs the main class in args[0] with loopback standing in for the wildcard address.
// HiveServer2 3.1 ignores hive.server2.thrift.bind.host, and would listen on every interface.
def field = { Class owner, String name ->
    def f = owner.getDeclaredField(name)
    f.accessible = true
    f
}
def addresses = field(InetAddress, 'impl').get(null)
field(addresses.getClass(), 'anyLocalAddress').set(addresses, InetAddress.loopbackAddress)

Thread.currentThread().contextClassLoader = ClassLoader.systemClassLoader
Class.forName(args[0]).getMethod('main', String[]).invoke(null, [new String[0]] as Object[])
