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

// Token is a piece of the text. All tokens joined give the text again.
type Token struct {
	Kind Kind
	Text string
	Line int
}

// Commands are not parsed as SQL. The last three exist only in Hive's own clients.
var command = regexp.MustCompile(`^(?i:(?:set|reset|add|dfs|list|delete\s+(?:jar|file|archive)s?|source|exit|quit)(?:\s|;|$)|!)`)

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Scan returns the tokens of text, less a byte order mark and with LF for every line break.
func Scan(text string, dialect Dialect) ([]Token, error) {
	s := scanner{text: lineBreaks.Replace(strings.TrimPrefix(text, "\uFEFF")), dialect: dialect, line: 1, lineStart: true}
	number := 0
	for line := range strings.Lines(s.text) {
		if number++; !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return nil, fmt.Errorf("line %d: the text is not UTF-8", number)
		}
	}
	for s.at < len(s.text) {
		if err := s.step(); err != nil {
			return nil, err
		}
	}
	s.flush()
	return s.tokens, nil
}

type scanner struct {
	text      string
	dialect   Dialect
	tokens    []Token
	from, at  int  // text[from:at] is code that is not a token yet
	line      int  // of from
	plain     Kind // Code or Command
	begun     bool // the statement has more than space and comments
	lineStart bool // only space so far on this line
	quote     byte // the quote that is open inside a command
}

func (s *scanner) step() error {
	rest := s.text[s.at:]
	c := rest[0]
	if c == ' ' || c == '\t' || c == '\n' {
		s.lineStart = s.lineStart || c == '\n'
		s.at++
		return nil
	}
	if s.quote == 0 {
		if s.plain == Command && strings.HasPrefix(rest, "--") && s.text[s.at-1] > ' ' {
			s.flush()
			return fmt.Errorf("line %d: HiveServer2 would cut this command short at --: put a space before a comment, or quotes around a value", s.line)
		}
		if n, isComment := s.comment(rest); isComment {
			return s.emit(Comment, n, "comment")
		}
	}
	if !s.begun && s.dialect == Hive && command.MatchString(rest[:min(len(rest), 64)]) {
		s.flush()
		s.plain = Command
	}
	s.begun, s.lineStart = true, false
	switch {
	case c == ';' && s.quote == 0:
		err := s.emit(End, 1, "")
		s.begun, s.plain = false, Code
		return err
	case s.plain == Command:
		s.stepCommand(rest)
	case c == '\'' || c == '"':
		return s.emit(String, quoted(rest, true, s.dialect == MySQL), "string")
	case c == '`':
		return s.emit(Name, quoted(rest, false, true), "backtick")
	case strings.HasPrefix(rest, "/*+"):
		if !strings.Contains(rest, "*/") {
			return s.emit(Code, -1, "hint")
		}
		s.at += 3
	default:
		s.at++
	}
	return nil
}

// stepCommand lets a pair of quotes on one line protect a semicolon. A lone one, as in "it's", is text.
func (s *scanner) stepCommand(rest string) {
	switch c := rest[0]; {
	case strings.HasPrefix(rest, `\;`):
		s.at++
	case c == s.quote:
		s.quote = 0
	case s.quote == 0 && (c == '\'' || c == '"'):
		if i := strings.IndexAny(rest[1:], "\n"+rest[:1]); i >= 0 && rest[1+i] == c && strings.ContainsAny(s.text[s.at-1:s.at], "= \t") {
			s.quote = c
		}
	}
	s.at++
}

// comment returns the length of the comment that starts rest, or -1 if it never ends.
func (s *scanner) comment(rest string) (int, bool) {
	dashes := strings.HasPrefix(rest, "--")
	switch {
	case rest[0] == '#' && (s.lineStart || !s.begun || s.dialect == MySQL),
		dashes && s.dialect == Hive,
		dashes && (len(rest) == 2 || rest[2] <= ' '):
		line, _, _ := strings.Cut(rest, "\n")
		return len(line), true
	case s.plain == Command || !strings.HasPrefix(rest, "/*") || s.dialect == Hive && strings.HasPrefix(rest, "/*+"):
		return 0, false
	}
	for i, depth := 2, 1; i < len(rest); i++ {
		if strings.HasPrefix(rest[i:], "*/") {
			if i, depth = i+1, depth-1; depth == 0 {
				return i + 1, true
			}
		} else if s.dialect == Hive && strings.HasPrefix(rest[i:], "/*") {
			i, depth = i+1, depth+1
		}
	}
	return -1, true
}

// quoted returns the length of the quoted text that starts rest, or -1 if it never ends.
func quoted(rest string, backslashes, doubling bool) int {
	for i := 1; i < len(rest); i++ {
		switch {
		case rest[i] == '\\' && backslashes:
			i++
		case rest[i] != rest[0]:
		case doubling && i+1 < len(rest) && rest[i+1] == rest[0]:
			i++
		default:
			return i + 1
		}
	}
	return -1
}

func (s *scanner) emit(kind Kind, length int, what string) error {
	s.flush()
	if length < 0 {
		return fmt.Errorf("line %d: a %s is left open", s.line, what)
	}
	s.at += length
	s.add(kind)
	return nil
}

func (s *scanner) flush() {
	if s.from < s.at {
		s.add(s.plain)
	}
}

func (s *scanner) add(kind Kind) {
	text := s.text[s.from:s.at]
	s.tokens = append(s.tokens, Token{kind, text, s.line})
	s.line += strings.Count(text, "\n")
	s.from = s.at
}
