package textfile

import "bytes"

// ScanLines is a bufio.SplitFunc. LF, CRLF and a lone CR each end a line, as in Hadoop.
func ScanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := -1
	for from := 0; end < 0 && from < len(data); from += 4096 { // in steps, or a file without LF would be searched again for each line
		step := data[from:min(from+4096, len(data))]
		if i := bytes.IndexByte(step, '\n'); i >= 0 {
			step, end = step[:i], from+i
		}
		if i := bytes.IndexByte(step, '\r'); i >= 0 {
			end = from + i
		}
	}
	switch {
	case end < 0 && atEOF && len(data) > 0:
		return len(data), data, nil
	case end < 0 || data[end] == '\r' && end+1 == len(data) && !atEOF:
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	}
	return end + 1, data[:end], nil
}
