package hs2_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hivebridge/hivebridge/hivesql/hs2"
)

func ExampleOpen_kerberos() {
	ctx := context.Background()
	const url = "jdbc:hive2://127.0.0.1:10000/sales;principal=hive/_HOST@EXAMPLE.COM;saslQop=auth-conf"
	session, err := hs2.Open(ctx, url, &hs2.Options{
		KerberosPrincipal: "etl@EXAMPLE.COM",
		KerberosKeytab:    "/etc/etl.keytab",
	})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	fmt.Println(session.QueryAll(ctx, "SELECT logged_in_user()"))
}
