package names

import "strings"

// IsCloudModel reports whether Ollama sends a model of that name to its cloud, as it
// does for the tags "cloud" and "120b-cloud".
func IsCloudModel(name string) bool {
	at := strings.LastIndexByte(name, ':')
	tag := strings.ToLower(name[at+1:])
	return at >= 0 && !strings.Contains(tag, "/") && (tag == "cloud" || strings.HasSuffix(tag, "-cloud"))
}
