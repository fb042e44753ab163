package main

import (
	"bufio"
	"strings"
	"unicode/utf8"

	"github.com/hivebridge/hivebridge/examples/internal/cli"
)

// formatOptions are the options of Beeline and hive that say how results print.
type formatOptions struct {
	name         string
	dsvDelimiter string
	showHeader   bool
	nullIsEmpty  bool
	echo         bool
}

func useFormat(c *cli.Command) *formatOptions {
	o := &formatOptions{}
	c.StringVar(&o.name, "outputformat", "", "print in Beeline's `format` tsv2, csv2 or dsv, which quote nothing")
	c.StringVar(&o.dsvDelimiter, "delimiterForDSV", "|", "the `character` between the values of dsv")
	c.BoolVar(&o.showHeader, "showHeader", false, "print the columns' names (default true with --outputformat)")
	c.BoolVar(&o.nullIsEmpty, "nullemptystring", false, "print NULL as nothing")
	c.BoolVar(&o.echo, "echo", false, "print each statement before its rows; also -v")
	c.MarkFromHive("outputformat", "delimiterForDSV", "showHeader", "nullemptystring", "echo")
	return o
}

func (o *formatOptions) newPrinter(c *cli.Command) (*printer, error) {
	delimiters := map[string]string{"": "\t", "tsv2": "\t", "csv2": ",", "dsv": o.dsvDelimiter}
	delimiter, known := delimiters[strings.ToLower(o.name)]
	if !known {
		return nil, cli.Usage("--outputformat=%s is not supported: give tsv2, csv2 or dsv", o.name)
	}
	if utf8.RuneCountInString(delimiter) != 1 {
		return nil, cli.Usage("--delimiterForDSV takes one character")
	}

	p := &printer{
		out:         bufio.NewWriterSize(c.Stdout, 64<<10),
		delimiter:   delimiter,
		nullIsEmpty: o.nullIsEmpty,
		echo:        o.echo,
		asBeeline:   o.name != "",
	}
	switch {
	case c.Changed("showHeader"):
		p.header = o.showHeader
		p.headerIsFixed = true
	case p.asBeeline:
		p.header = true
		p.headerIsFixed = true
	default:
		p.header = strings.EqualFold(c.Setting(headerSetting), "true")
	}
	return p, nil
}
