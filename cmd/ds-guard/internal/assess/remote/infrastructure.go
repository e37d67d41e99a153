package remote

import (
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/table"
)

var (
	destroysStack = report.Rule{
		Code:   "infra.destroy",
		Reason: "It destroys the infrastructure that the configuration manages.",
		Safer:  "a plan or preview of the destruction",
	}
	appliesStack = report.Rule{
		Code:   "infra.apply",
		Reason: "It changes real infrastructure, and may replace or remove parts of it.",
		Safer:  "a plan or preview",
	}
	changesState = report.Rule{
		Code:   "infra.state",
		Reason: "It changes the record of what infrastructure exists.",
		Safer:  "keep a copy of the state first",
	}
	destroysTerraform = report.Rule{Code: destroysStack.Code, Reason: destroysStack.Reason, Safer: "terraform plan -destroy"}
	appliesTerraform  = report.Rule{Code: appliesStack.Code, Reason: appliesStack.Reason, Safer: "terraform plan"}
)

//nolint:lll // a table
var infrastructureRules = []table.Row{
	{Programs: list{"terraform"}, Words: "plan"},
	{Programs: list{"terraform"}, Words: "workspace delete", Harm: report.Loss, Rule: changesState},
	{Programs: list{"terraform"}, Words: "workspace"},
	{Programs: list{"terraform"}, Words: "... destroy|destroy-all", Harm: report.Ruin, Rule: destroysTerraform},
	{Programs: list{"terraform"}, Words: "... apply", Flags: list{"-destroy", "--destroy"}, Harm: report.Ruin, Rule: destroysTerraform},
	{Programs: list{"terraform"}, Words: "... apply|apply-all", Harm: report.Loss, Rule: appliesTerraform},
	{Programs: list{"terraform"}, Words: "state rm|push|mv|replace-provider", Harm: report.Loss, Rule: changesState},
	{Programs: list{"terraform"}, Words: "taint|force-unlock", Harm: report.Loss, Rule: changesState},
	{Programs: list{"pulumi", "cdk", "cdktf"}, Words: "destroy|down", Harm: report.Ruin, Rule: destroysStack},
	{Programs: list{"pulumi"}, Words: "stack|state rm|delete", Harm: report.Ruin, Rule: changesState},
	{Programs: list{"pulumi", "cdk", "cdktf", "sam", "serverless", "sls", "sst"}, Words: "up|update|deploy", Harm: report.Loss, Rule: appliesStack},
	{Programs: list{"sam", "serverless", "sls", "sst", "azd", "copilot", "amplify", "eb"}, Words: "delete|remove|down|terminate", Harm: report.Ruin, Rule: destroysStack},
	{Programs: list{"ansible-playbook", "ansible"}, Unless: list{"--check", "-C", "--syntax-check", "--list-hosts", "--list-tasks", "ping", "setup"}, Rule: appliesStack},
}
