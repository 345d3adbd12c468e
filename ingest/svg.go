package ingest

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const svgNamespace = "http://www.w3.org/2000/svg"

// checkSVG fails, with the line, unless text is an SVG image that cannot run
// script. Pages show a logo through img, which runs none, but a reader can also
// open the file itself, where no content policy applies.
func checkSVG(text []byte) (int, error) {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	for hasRoot := false; ; {
		token, err := decoder.Token()
		switch t := token.(type) {
		case xml.ProcInst:
			if t.Target != "xml" {
				err = fmt.Errorf("it has the instruction <?%s?>", t.Target)
			}
		case xml.Directive:
			if bytes.ContainsRune(t, '[') {
				err = errors.New("its DOCTYPE has declarations")
			}
		case xml.StartElement:
			if err = checkSVGElement(t); !hasRoot && t.Name != (xml.Name{Space: svgNamespace, Local: "svg"}) {
				err = errors.New("it does not start with an <svg> element that has the SVG xmlns")
			}
			hasRoot = true
		}
		switch {
		case errors.Is(err, io.EOF) && hasRoot:
			return 0, nil
		case errors.Is(err, io.EOF):
			return 0, errors.New("it has no <svg> element")
		case err != nil:
			line, _ := decoder.InputPos()
			return line, err
		}
	}
}

func checkSVGElement(e xml.StartElement) error {
	// An animation can set a link's address, and HTML or MathML bring links of their own.
	active := []string{"script", "handler", "foreignobject", "set", "animate"}
	foreign := []string{"http://www.w3.org/1999/xhtml", "http://www.w3.org/1998/Math/MathML"}
	if slices.Contains(active, strings.ToLower(e.Name.Local)) || slices.Contains(foreign, e.Name.Space) {
		return fmt.Errorf("it has a <%s> element", e.Name.Local)
	}
	for _, a := range e.Attr {
		embedded := e.Name.Local == "image" && strings.HasPrefix(a.Value, "data:image/")
		switch name := strings.ToLower(a.Name.Local); {
		case strings.HasPrefix(name, "on") && a.Name.Space == "":
			return fmt.Errorf("it has the event handler %s", a.Name.Local)
		case name == "href" && !strings.HasPrefix(a.Value, "#") && !embedded:
			return fmt.Errorf("its <%s> links outside the file", e.Name.Local)
		}
	}
	return nil
}
