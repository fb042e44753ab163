package sample

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

// OrderLogs writes a day's 1,440 minute files of orders into dir, the same ones every time.
func OrderLogs(dir string, day time.Time, linesPerFile int) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 1))
	var text []byte
	for minute := range 24 * 60 {
		at := day.Add(time.Duration(minute) * time.Minute)
		clock := at.Format("2006-01-02 15:04")
		text = text[:0]
		for range linesPerFile {
			text = fmt.Appendf(text, `{"data":{"serverid":"%d","appid":%d,"client_ip":"192.0.2.%d","time":"%s:%02d","userid":%d},"ordertype":%d}`+"\n",
				1001+random.IntN(20), 1005+random.IntN(3), random.IntN(256), clock, random.IntN(60), 420000000+random.IntN(5000), 1+random.IntN(3))
		}
		if err := os.WriteFile(filepath.Join(dir, at.Format("1504.log")), text, 0o666); err != nil {
			return err
		}
	}
	return nil
}
