package ui

// A Tab is one of several views of the same place on a page.
type Tab struct {
	// Slug stands for the tab in the page's address.
	Slug, Label string
	Body        HTML
}

// Tabs stacks the views that have a body. A script turns them into chips, and
// keeps the choice in the query parameter param. A single view stands alone.
func Tabs(param, label literal, tabs []Tab) HTML {
	var panels []HTML
	var last HTML
	for _, t := range tabs {
		if t.Body != "" {
			last = t.Body
			panels = append(panels, F(`<div data-tab="%s"><b class="tab">%s</b>%s</div>`, Text(t.Slug), Name(t.Label), t.Body))
		}
	}
	if len(panels) < 2 {
		return last
	}
	return F(`<div class="tabs" data-param="%s" data-label="%s">%s</div>`, F(param), F(label), Join("", panels...))
}

// Fold hides a body behind a summary, or is empty if the body is.
func Fold(summary, body HTML) HTML {
	if body == "" {
		return ""
	}
	return F("<details><summary>%s</summary>%s</details>", summary, body)
}

// Note is a quiet paragraph, or empty if the body is.
func Note(body HTML) HTML { return If(`<p class="note">%s</p>`, body) }

// Answer is a paragraph that states a result, or empty if the body is.
func Answer(body HTML) HTML { return If(`<p class="answer">%s</p>`, body) }

// Pair is a term and its value for Pairs, or empty if the value is.
func Pair(term, value HTML) HTML {
	if value == "" {
		return ""
	}
	return "<dt>" + term + "<dd>" + value
}

// Pairs lists terms with their values.
func Pairs(pairs ...HTML) HTML { return If("<dl>%s</dl>", Join("", pairs...)) }

// Bullets lists the items that are not empty.
func Bullets(items ...HTML) HTML { return If("<ul><li>%s</ul>", Join("<li>", items...)) }
