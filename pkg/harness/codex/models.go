package codex

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
)

// cacheLife is twice the time for which the client itself trusts its cached list of models.
const cacheLife = 10 * time.Minute

// A listedModel is an entry in a list of models. A spawn with a model or an effort that is not listed fails.
type listedModel struct {
	name string
	// protocol is the version of the agent tools that the model speaks.
	protocol string
	// historyForm is equal for two models if one can go on from the other's history as it is.
	historyForm string
	levels      []string // of effort
	priority    int64
	window      int64 // in tokens
	offered     bool
}

func (m listedModel) efforts() (efforts []catalog.Effort) {
	for _, level := range m.levels {
		if effort, ok := catalog.ParseEffort(level); ok {
			efforts = append(efforts, effort)
		}
	}
	slices.Sort(efforts)
	return efforts
}

// modelsIn returns a list's models, the vendor's favourites first.
func modelsIn(list rawjson.Object) (models []listedModel) {
	for value := range list.Get("models").Elements() {
		o := value.Object()
		m := listedModel{
			name: o.Get("slug").Text(), protocol: o.Get("multi_agent_version").Text(), historyForm: o.Get("comp_hash").Text(),
			priority: o.Get("priority").Int(), window: o.Get("context_window").Int(),
			offered: cmp.Or(o.Get("visibility").Text(), "list") == "list" && string(o.Get("supported_in_api")) != "false",
		}
		for level := range o.Get("supported_reasoning_levels").Elements() {
			m.levels = append(m.levels, level.Object().Get("effort").Text())
		}
		models = append(models, m)
	}
	slices.SortStableFunc(models, func(a, b listedModel) int { return cmp.Compare(a.priority, b.priority) })
	return models
}

// accountModels returns the models that a session can run, or why they are not known. The list that is built
// into the client says nothing about an account. meta describes the session, and may be nil.
func accountModels(settings Settings, meta rawjson.Object) (models []listedModel, unknown string) {
	if settings.unreadable != "" {
		return nil, settings.unreadable + " cannot be read"
	}
	var own string
	var perhaps []string
	for _, l := range settings.Layers {
		if path := l.pathAt("model_catalog_json"); path != "" && l.certain {
			own = path
		} else if path != "" {
			perhaps = append(perhaps, path)
		}
	}
	if own == "" {
		models, unknown = cachedModels(settings, meta)
	} else {
		models = modelsIn(jsonfile.ReadUpTo(own, FileLimit))
	}
	if own != "" && models == nil {
		unknown = own + " lists no model"
	}
	// A list that a profile or a project names may be the one in use, so a model must be in it too.
	for _, path := range perhaps {
		listed := modelsIn(jsonfile.ReadUpTo(path, FileLimit))
		models = slices.DeleteFunc(models, func(m listedModel) bool {
			return !slices.ContainsFunc(listed, func(o listedModel) bool { return o.name == m.name && slices.Equal(o.levels, m.levels) })
		})
	}
	return models, unknown
}

// cachedModels reads the list that the client last fetched. All of its versions and providers share that file,
// and each ignores it unless it is fresh and their own.
func cachedModels(settings Settings, meta rawjson.Object) (models []listedModel, unknown string) {
	path := filepath.Join(Dir(), "models_cache.json")
	cache := jsonfile.ReadUpTo(path, FileLimit)
	provider := meta.Get("model_provider").Text()
	for _, l := range slices.Backward(settings.Layers) {
		if l.certain {
			provider = cmp.Or(provider, l.Text("model_provider"))
		}
	}
	version, _, _ := strings.Cut(meta.Get("cli_version").Text(), "-") // the cache leaves out "-alpha.1"
	fetched, _ := time.Parse(time.RFC3339, cache.Get("fetched_at").Text())
	started, _ := time.Parse(time.RFC3339, meta.Get("timestamp").Text())
	models = modelsIn(cache)
	switch {
	case provider != "" && provider != "openai" && settings.text("model_providers", provider, "model_catalog_url") == "":
		return nil, "the provider " + provider + " does not list its models"
	case models == nil:
		return nil, "there is no list of the account's models in " + path
	case version != "" && version != cache.Get("client_version").Text(), fetched.Add(cacheLife).Before(started):
		return nil, path + " was not fetched for this session"
	}
	return models, ""
}

// Models returns the models to which a session in dir could send a subagent, or why none is known.
func Models(dir string) (names []string, unknown string) {
	models, unknown := accountModels(ReadSettings(dir), nil)
	for _, m := range models {
		if m.offered {
			names = append(names, m.name)
		}
	}
	return names, unknown
}

// ChosenModel returns the model that a session in dir gives to a subagent by the user's choice, or "".
func ChosenModel(dir string) string {
	call, settings := agentCall{role: "default"}, ReadSettings(dir)
	model, _ := call.chosen("", settings, call.findRole(settings))
	return model
}
