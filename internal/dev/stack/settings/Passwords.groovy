import javax.security.sasl.AuthenticationException
import org.apache.hive.service.auth.PasswdAuthenticationProvider

// Stands where a cluster has LDAP. To a client the two are the same.
@groovy.transform.CompileStatic
class Passwords implements PasswdAuthenticationProvider {
    void Authenticate(String user, String password) throws AuthenticationException {
        if (user != 'etl' || password != 'a b+c') {
            throw new AuthenticationException('wrong user or password')
        }
    }
}
