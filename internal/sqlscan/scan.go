// Package sqlscan cuts HiveQL and MySQL text into code, strings, quoted names and comments.
package sqlscan

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Dialect is a server's way of writing comments and commands.
type Dialect int

// The dialects.
const (
	Hive Dialect = iota
	MySQL
)

// Kind is what a token is.
type Kind int

// The kinds of token.
const (
	Code    Kind = iota // hints included
	String              // with its quotes
	Name                // with its backticks
	Comment             // without the line break that ends it
	Command             // part of a Hive command such as SET, where quotes are ordinary text
	End                 // the semicolon
)

// Token is a piece of the text. All tokens joined give the text again, apart from what [Scan] evens out.
type Token struct {
	Kind Kind
	Text string
	Line int
}

// commandStart matches the start of a Hive command, which is not parsed as SQL.
// Source, exit, quit and ! exist only in Hive's own clients.
// The ? or @ of a placeholder also ends the word, since a space is put before its value.
var commandStart = regexp.MustCompile(
	`^(?i:(?:set|reset|add|dfs|list|delete\s+(?:jar|file|archive)s?|source|exit|quit)(?:[\s;?@]|$)|!)`)

const (
	// commandLookahead is how many bytes of a statement are matched against commandStart.
	commandLookahead = 64

	byteOrderMark = "\uFEFF"
	hintStart     = "/*+"
)

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Scan returns the tokens of text, less a byte order mark and with LF for every line break.
// Special space around a statement, such as a no-break space, becomes plain space.
func Scan(text string, dialect Dialect) ([]Token, error) {
	text = lineBreaks.Replace(strings.TrimPrefix(text, byteOrderMark))
	if err := checkEncoding(text); err != nil {
		return nil, err
	}

	s := scanner{text: text, dialect: dialect, line: 1, atLineStart: true}
	for s.pos < len(s.text) {
		if err := s.step(); err != nil {
			return nil, err
		}
	}
	s.flush()
	return s.tokens, nil
}

// checkEncoding also refuses NUL, which is how a UTF-16 file looks when read as UTF-8.
func checkEncoding(text string) error {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if strings.ContainsRune(line, 0) {
			return fmt.Errorf("line %d: the text holds a NUL byte, as it would if it were saved as UTF-16", number)
		}
		if !utf8.ValidString(line) {
			return fmt.Errorf("line %d: the text is not UTF-8", number)
		}
	}
	return nil
}

type scanner struct {
	text    string
	dialect Dialect
	tokens  []Token

	// text[start:pos] has been read, but is not a token yet.
	start, pos  int
	line        int  // the line of start
	pendingKind Kind // the kind of text[start:pos]: Code or Command

	inStatement bool // the statement has more than space and comments
	atLineStart bool // only space so far on this line
	openQuote   byte // the quote that is open inside a command, or 0
}

// step reads at least one byte.
func (s *scanner) step() error {
	rest := s.text[s.pos:]
	c := rest[0]
	if c == ' ' || c == '\t' || c == '\n' {
		if c == '\n' {
			s.atLineStart = true
		}
		s.pos++
		return nil
	}

	if c >= utf8.RuneSelf && s.pendingKind == Code {
		return s.stepNonASCII(rest)
	}

	if s.openQuote == 0 {
		if s.dashesInCommandWord(rest) {
			s.flush()
			return fmt.Errorf("line %d: HiveServer2 would cut this command short at --: "+
				"put a space before a comment, or quotes around a value", s.line)
		}
		if s.startsLineComment(rest) {
			return s.emit(Comment, lineLength(rest), "comment")
		}
		if s.startsBlockComment(rest) {
			return s.emit(Comment, blockCommentLength(rest, s.dialect), "comment")
		}
	}

	if s.startsCommand(rest) {
		s.flush()
		s.pendingKind = Command
	}
	s.inStatement = true
	s.atLineStart = false

	switch {
	case c == ';' && s.openQuote == 0:
		s.endStatement()
	case s.pendingKind == Command:
		s.stepCommand(rest)
	case c == '\'' || c == '"':
		return s.emit(String, stringLength(rest, s.dialect), "string")
	case c == '`':
		return s.emit(Name, nameLength(rest), "backtick")
	case strings.HasPrefix(rest, hintStart):
		if !strings.Contains(rest, "*/") {
			return s.emit(Code, unterminated, "hint")
		}
		s.pos += len(hintStart)
	default:
		s.pos++
	}
	return nil
}

// dashesInCommandWord reports whether rest starts with -- in the middle of a word of a command,
// as in dfs -rm /out--old.
func (s *scanner) dashesInCommandWord(rest string) bool {
	return s.pendingKind == Command && strings.HasPrefix(rest, "--") && s.text[s.pos-1] > ' '
}

func (s *scanner) startsLineComment(rest string) bool {
	if rest[0] == '#' {
		return s.dialect == MySQL || s.atLineStart || !s.inStatement
	}
	after, hasDashes := strings.CutPrefix(rest, "--")
	if !hasDashes {
		return false
	}
	// MySQL needs a space after the dashes, so that 5--1 is a subtraction.
	return s.dialect == Hive || after == "" || after[0] <= ' '
}

func (s *scanner) startsBlockComment(rest string) bool {
	if s.pendingKind == Command {
		return false // here /* is a glob, as in dfs -ls /a/*
	}
	isHint := s.dialect == Hive && strings.HasPrefix(rest, hintStart)
	return strings.HasPrefix(rest, "/*") && !isHint
}

func (s *scanner) startsCommand(rest string) bool {
	if s.inStatement || s.dialect != Hive {
		return false
	}
	return commandStart.MatchString(rest[:min(len(rest), commandLookahead)])
}

// stepCommand reads one character of a command. A backslash, or a pair of quotes, protects a semicolon.
func (s *scanner) stepCommand(rest string) {
	switch {
	case strings.HasPrefix(rest, `\;`):
		s.pos++ // skip the backslash too
	case rest[0] == s.openQuote:
		s.openQuote = 0
	case s.openQuote == 0 && s.startsQuotedValue(rest):
		s.openQuote = rest[0]
	}
	s.pos++
}

// startsQuotedValue reports whether rest starts with a quote that begins a value and closes on the same line.
// Any other quote in a command, as in "it's", is text.
func (s *scanner) startsQuotedValue(rest string) bool {
	quote := rest[0]
	if quote != '\'' && quote != '"' {
		return false
	}
	body := rest[1:]
	end := strings.IndexAny(body, "\n"+rest[:1])
	if end < 0 || body[end] != quote {
		return false
	}
	previous := s.text[s.pos-1]
	return previous == '=' || previous == ' ' || previous == '\t'
}

// endStatement reads the semicolon at pos.
func (s *scanner) endStatement() {
	s.flush()
	s.pos++
	s.addToken(End)

	s.inStatement = false
	s.pendingKind = Code
}

// emit makes a token of the next length bytes. The noun names it in the error, if it is unterminated.
func (s *scanner) emit(kind Kind, length int, noun string) error {
	s.flush()
	if length == unterminated {
		return fmt.Errorf("line %d: a %s is left open", s.line, noun)
	}
	s.pos += length
	s.addToken(kind)
	return nil
}

// flush makes a token of the pending text, if there is any.
func (s *scanner) flush() {
	if s.start < s.pos {
		s.addToken(s.pendingKind)
	}
}

func (s *scanner) addToken(kind Kind) {
	text := s.text[s.start:s.pos]
	s.tokens = append(s.tokens, Token{Kind: kind, Text: text, Line: s.line})
	s.line += strings.Count(text, "\n")
	s.start = s.pos
}
