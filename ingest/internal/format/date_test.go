package format

import "testing"

func TestDate(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2026-03-14T09:26:53Z": {"2026-03-14T09:26:53.123Z", "2026-03-14 09:26:53Z", "20260314T092653Z", "2026-03-14 14:56:53+05:30", "2026-03-14T10:26:53+0100", "14.03.2026 09:26:53 UTC"},
		"2026-03-14T09:26:53":  {"20260314-092653", "2026-03-14 09:26:53", "3/14/2026 9:26:53 AM"},
		"2026-03-14":           {"2026-3-14", "2026/03/14", "14/03/2026", "3/14/2026", "14.3.2026", "14 MAR 2026", "March 14, 2026", "14-Mar-26"},
		"2026-03-03":           {"03/03/2026"},
		"":                     {"03/04/2026", "2026-02-30", "last week", "2026-03-14 25:00"},
	} {
		for _, spelling := range spellings {
			if got := Date(spelling).Value; got != want {
				t.Errorf("Date(%q) = %q, want %q", spelling, got, want)
			}
		}
	}
}

func FuzzDate(f *testing.F) {
	for _, seed := range []string{"2026-03-14 14:56:53+05:30", "3/14/2026 9:26:53 AM", "14-Mar-26", "20260314T092653Z"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, spelling string) {
		if value := Date(spelling).Value; value != "" && Date(value).Value != value {
			t.Fatalf("%q gives %q, and that gives %q", spelling, value, Date(value).Value)
		}
	})
}
