package sample

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

const minutesPerDay = 24 * 60

// OrderLogs writes a day's 1,440 minute files of orders into dir, the same ones every time.
func OrderLogs(dir string, day time.Time, linesPerFile int) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}

	random := rand.New(rand.NewPCG(1, 1))
	var text []byte
	for minute := range minutesPerDay {
		at := day.Add(time.Duration(minute) * time.Minute)
		dateAndMinute := at.Format("2006-01-02 15:04")

		text = text[:0]
		for range linesPerFile {
			text = appendOrder(text, random, dateAndMinute)
		}

		name := at.Format("1504.log") // the hour and the minute, as in 0830.log
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// appendOrder appends the JSON line of a random order within a minute.
func appendOrder(text []byte, random *rand.Rand, dateAndMinute string) []byte {
	const line = `{"data":{"serverid":"%d","appid":%d,"client_ip":"192.0.2.%d",` +
		`"time":"%s:%02d","userid":%d},"ordertype":%d}` + "\n"

	serverID := 1001 + random.IntN(20)
	appID := 1005 + random.IntN(3)
	host := random.IntN(256)
	second := random.IntN(60)
	userID := 420000000 + random.IntN(5000)
	orderType := 1 + random.IntN(3)
	return fmt.Appendf(text, line, serverID, appID, host, dateAndMinute, second, userID, orderType)
}
