package modelfile

import (
	"bytes"
	"fmt"
	"math"
	"strings"
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota // of the file
	tokenName
	tokenNumber // never negative; the words for infinity too
	tokenSign
	tokenRelation
	tokenColon
	tokenTimes
	tokenInvalid
)

// lpLexer is a position in an LP file and the token there. Looking ahead is advancing a copy.
type lpLexer struct {
	text     []byte
	from, to int
	line     int
	// startsLine says that the token is the first of its line.
	startsLine bool

	kind tokenKind
	// value is a number's own, ±1 for a sign, and -1, 0 and 1 for the relations ≤, = and ≥.
	value float64
}

func (l *lpLexer) word() []byte { return l.text[l.from:l.to] }

func (l *lpLexer) peek() lpLexer {
	next := *l
	next.advance()
	return next
}

// byteAt is 0 past the end.
func (l *lpLexer) byteAt(at int) byte {
	if at < len(l.text) {
		return l.text[at]
	}
	return 0
}

func (l *lpLexer) advance() {
	l.skipBlanks()
	l.to = l.from + 1
	switch c, next := l.byteAt(l.from), l.byteAt(l.to); {
	case l.from == len(l.text):
		l.kind, l.to, l.startsLine = tokenEnd, l.from, true
	case c == '-' && next == '>':
		l.kind, l.to = tokenInvalid, l.to+1
	case c == '+':
		l.kind, l.value = tokenSign, 1
	case c == '-':
		l.kind, l.value = tokenSign, -1
	case isDigit(c), c == '.' && isDigit(next):
		l.scanNumber()
	case c == '<', c == '=', c == '>':
		l.scanRelation(c, next)
	case c == ':':
		l.kind = tokenColon
	case c == '*':
		l.kind = tokenTimes
	case c == '[', c == ']', c == '^', c == ',', c == ';':
		l.kind = tokenInvalid
	default:
		l.scanName()
	}
}

// skipBlanks moves l.from past the current token, blanks and comments.
func (l *lpLexer) skipBlanks() {
	at, line, inComment := l.to, l.line, false
	for ; at < len(l.text); at++ {
		if c := l.text[at]; c == '\n' {
			line, inComment = line+1, false
		} else if inComment = inComment || c == '\\'; !inComment && !isBlank(c) {
			break
		}
	}
	l.from, l.startsLine = at, line > l.line || l.to == 0
	if at < len(l.text) {
		l.line = line
	}
}

func (l *lpLexer) scanRelation(c, next byte) {
	if next == '=' || c == '=' && (next == '<' || next == '>') {
		l.to++
		if c == '=' {
			c = next
		}
	}
	l.kind, l.value = tokenRelation, float64(c)-'=' // In ASCII "<=>" are consecutive.
}

func (l *lpLexer) scanNumber() {
	for isDigit(l.byteAt(l.to)) || l.byteAt(l.to) == '.' {
		l.to++
	}
	// Without digits after it, an e starts a name.
	if c := l.byteAt(l.to); c == 'e' || c == 'E' {
		at := l.to + 1
		if c := l.byteAt(at); c == '+' || c == '-' {
			at++
		}
		for ; isDigit(l.byteAt(at)); at++ {
			l.to = at + 1
		}
	}
	var err error
	l.kind = tokenNumber
	if l.value, err = parseNumber(l.word()); err != nil {
		l.kind = tokenInvalid
	}
}

// endsLPName holds for blanks and operators.
var endsLPName = func() (table [256]bool) {
	for c := range table {
		table[c] = isBlank(byte(c)) || strings.IndexByte(`+-*^<=>:\`, byte(c)) >= 0
	}
	return table
}()

func (l *lpLexer) scanName() {
	for c := l.byteAt(l.to); !endsLPName[c]; c = l.byteAt(l.to) {
		if l.to++; c == '[' {
			l.skipSubscript()
		}
	}
	l.kind = tokenName
	switch word := l.word(); {
	case is(word, "inf"), is(word, "infinity"):
		l.kind, l.value = tokenNumber, math.Inf(1)
	case is(word, "nan"):
		l.kind = tokenInvalid
	}
}

// skipSubscript keeps a signed index, as in x[-1], within its name.
func (l *lpLexer) skipSubscript() {
	for at := l.to; ; at++ {
		switch c := l.byteAt(at); {
		case c == ']':
			l.to = at
			return
		case c == '[', c != '-' && c != '+' && endsLPName[c]:
			return
		}
	}
}

// skipPhrase moves past a keyword of one or more words, if the text continues with it.
func (l *lpLexer) skipPhrase(phrase string) bool {
	at := l.from
	for i := range len(phrase) {
		c := l.byteAt(at)
		switch {
		case phrase[i] == ' ' && (c == ' ' || c == '\t'):
			at = len(l.text) - len(bytes.TrimLeft(l.text[at:], " \t"))
		case c == phrase[i], 'A' <= c && c <= 'Z' && c+('a'-'A') == phrase[i]:
			at++
		default:
			return false
		}
	}
	if !endsLPName[l.byteAt(at)] {
		return false
	}
	l.to = at
	l.advance()
	return true
}

// label consumes "name:", if present, and returns the name. Writers put more in a label than a variable's name may
// hold, so it is any text up to the colon that has no blank or relation in it.
func (l *lpLexer) label() []byte {
	end := l.from
	for c := l.byteAt(end); c == '-' || c == '+' || c == '*' || !endsLPName[c]; c = l.byteAt(end) {
		end++
	}
	after := *l
	after.to = end
	after.advance()
	if end == l.from || after.kind != tokenColon {
		return nil
	}
	name := l.text[l.from:end]
	*l = after
	l.advance()
	return name
}

// refusal explains why the token cannot stand where the wanted thing belongs.
func (l *lpLexer) refusal(wanted string) error {
	switch word := l.word(); {
	case l.kind == tokenEnd:
		return fmt.Errorf("expected %s, but the file is truncated: it has no End", wanted)
	case is(word, "["), is(word, "^"), is(word, "*"):
		return unsupported("quadratic terms")
	case is(word, "->"):
		return unsupported("indicator constraints")
	case is(word, ","):
		return fmt.Errorf("expected %s, found a comma: a decimal comma must be a point", wanted)
	case is(word, "nan"):
		return fmt.Errorf("%s is not a number", quote(word))
	default:
		return fmt.Errorf("expected %s, found %s", wanted, quote(word))
	}
}
