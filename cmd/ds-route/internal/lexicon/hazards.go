package lexicon

import "downshift/pkg/catalog"

// Role is the part that a phrase plays in pointing to a risk.
type Role uint8

// The roles. An Explicit phrase names a risk alone. The others count in pairs, which is how a paraphrase is caught:
//   - A TopicVerb counts when a Topic of the same risk is near it, in any order: "fee rounding".
//   - A Command and a CommandObject are too common for that. They count only as an instruction and its direct object:
//     "remove the backups", but not "remove the backup button".
const (
	TopicVerb     Role = iota // says nothing alone: "rotate"
	Topic                     // is a hint alone: "token"
	Explicit                  // names the risky thing: "refund"
	Command                   // is harmless with most objects: "remove"
	CommandObject             // makes a Command risky: "backups"
)

// Hazard is a group of phrases that point to one risk.
type Hazard struct {
	Risk catalog.Risk
	Role Role
}

// Hazards is the risk table. It says what a text is about; whether the task acts on that is decided elsewhere.
var Hazards = [...]Hazard{
	{catalog.RiskSecrets, Explicit},
	{catalog.RiskSecrets, Topic},
	{catalog.RiskSecrets, TopicVerb},
	{catalog.RiskSecrets, Command},
	{catalog.RiskSecrets, CommandObject},
	{catalog.RiskAuth, Explicit},
	{catalog.RiskAuth, Topic},
	{catalog.RiskAuth, TopicVerb},
	{catalog.RiskAuth, Command},
	{catalog.RiskAuth, CommandObject},
	{catalog.RiskCrypto, Explicit},
	{catalog.RiskCrypto, Topic},
	{catalog.RiskCrypto, TopicVerb},
	{catalog.RiskPayments, Explicit},
	{catalog.RiskPayments, Topic},
	{catalog.RiskPayments, TopicVerb},
	{catalog.RiskDestructive, Explicit},
	{catalog.RiskDestructive, Topic},
	{catalog.RiskDestructive, TopicVerb},
	{catalog.RiskDestructive, Command},
	{catalog.RiskDestructive, CommandObject},
}
