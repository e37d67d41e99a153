package assess

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/table"
)

var overwritesDisk = report.Rule{Code: "disk.overwrite", Reason: "It erases a disk or a partition."}

// diskTool describes programs that erase the device they are given.
type diskTool struct {
	programs list
	// with lists arguments of which one is needed, and unless lists those that make the command a query.
	with, unless list
}

//nolint:lll // a table
var diskTools = []diskTool{
	{programs: list{"mkfs", "mke2fs", "mkswap", "mkntfs", "mkdosfs", "blkdiscard", "pvcreate", "pvremove", "nwipe"}, unless: list{"--dry-run"}},
	{programs: list{"wipefs"}, with: list{"-a", "--all", "-af", "-fa", "-o", "--offset"}, unless: list{"-n", "--no-act"}},
	{programs: list{"sgdisk"}, with: list{"-Z", "--zap-all", "-z", "--zap", "-o", "--clear", "-d", "--delete"}, unless: list{"-P", "--pretend"}},
	{programs: list{"fdisk", "sfdisk", "gdisk", "cfdisk"}, unless: list{"-l", "--list", "-d", "--dump", "-J", "--json", "-s", "-n", "--no-act"}},
	{programs: list{"parted"}, with: list{"mklabel", "mktable", "rm", "mkpart", "resizepart"}},
	{programs: list{"cryptsetup"}, with: list{"luksFormat", "luksErase", "erase"}},
	{programs: list{"badblocks"}, with: list{"-w", "-wsv", "-svw", "-ws"}},
	{programs: list{"nvme"}, with: list{"format", "sanitize"}},
	{programs: list{"hdparm"}, with: list{"--security-erase", "--security-erase-enhanced"}},
	{programs: list{"mdadm"}, with: list{"--zero-superblock", "--create"}},
	{programs: list{"diskutil"}, with: list{"eraseDisk", "eraseVolume", "zeroDisk", "randomDisk", "secureErase", "partitionDisk", "reformat", "deleteContainer", "deleteVolume"}},
}

func (a *assessor) disk(c *script.Command, name string) {
	has := func(words []string) bool {
		return slices.ContainsFunc(c.Args, func(arg script.Word) bool { return slices.Contains(words, arg.Text) })
	}
	for _, tool := range diskTools {
		if !slices.Contains(tool.programs, name) {
			continue
		}
		erases := (tool.with == nil || has(tool.with)) && !has(tool.unless)
		if !erases {
			continue
		}
		for _, arg := range c.Args {
			if strings.HasPrefix(arg.Text, "/dev/") || name == "diskutil" {
				a.report.Deny(overwritesDisk)
			} else if arg.Unknown {
				a.unknownTarget(arg)
			}
		}
	}
}

// kill assesses a signal to process 1, or to -1, which stands for every process.
func (a *assessor) kill(c *script.Command) {
	if len(c.Args) == 0 || c.Args[0].Text == "-0" || c.Args[0].Text == "-l" {
		return
	}
	last := c.Args[len(c.Args)-1].Text
	if last == "1" || last == "-1" && len(c.Args) > 1 {
		a.report.Review(report.Rule{
			Code:   "system.kill",
			Reason: "It ends every process of the user, or the system's first.",
			Safer:  "kill the one process by its id",
		})
	}
}

var (
	stopsMachine          = report.Rule{Code: "system.power", Reason: "It stops or restarts the machine."}
	stopsService          = report.Rule{Code: "system.service", Reason: "It stops or restarts a service of the machine."}
	changesFirewall       = report.Rule{Code: "system.settings", Reason: "It removes firewall rules."}
	removesPackages       = report.Rule{Code: "system.packages", Reason: "It removes packages from the machine."}
	removesVolume         = report.Rule{Code: "disk.volume", Reason: "It destroys a storage volume."}
	overwritesRemoteFiles = report.Rule{Code: "files.remote", Reason: "It overwrites files on another machine."}
	killsUser             = report.Rule{
		Code:   "system.kill",
		Reason: "It ends the processes of a whole user.",
		Safer:  "kill the one process by its id",
	}
	killsByName = report.Rule{
		Code:   "system.kill",
		Reason: "It ends processes that the line did not start.",
		Safer:  "kill the one process by its id",
	}
	replacesCrontab = report.Rule{
		Code:   "system.settings",
		Reason: "It replaces or removes all scheduled jobs of the user.",
		Safer:  "crontab -l, to keep a copy",
	}
	changesAccount    = report.Rule{Code: "system.settings", Reason: "It removes or changes an account."}
	destroysMachine   = report.Rule{Code: "system.machine", Reason: "It destroys a virtual machine."}
	removesBackups    = report.Rule{Code: "system.backup", Reason: "It removes backups."}
	removesPrivateKey = report.Rule{Code: "system.settings", Reason: "It removes a private key."}
	changesSettings   = report.Rule{
		Code:   "files.hooks",
		Reason: "It changes the settings of hooks that control what the agent may do.",
		Safer:  "ask the user to make the change",
	}
	removesHooks = report.Rule{
		Code:   "files.hooks",
		Reason: "It removes hooks that control what the agent may do.",
		Safer:  "ask the user to make the change",
	}
)

//nolint:lll // a table
var systemRules = []table.Row{
	{Programs: list{"shutdown", "reboot", "halt", "poweroff"}, Unless: list{"-c"}, Harm: report.Loss, Rule: stopsMachine},
	{Programs: list{"systemctl", "launchctl"}, Words: "reboot|poweroff|halt|kexec|rescue|emergency", Harm: report.Loss, Rule: stopsMachine},
	{Programs: list{"init", "telinit"}, Words: "0|1|6", Harm: report.Loss, Rule: stopsMachine},
	{Programs: list{"systemctl", "launchctl"}, Words: "stop|disable|mask|kill|unload|bootout", Unless: list{"--user"}, Harm: report.Loss, Rule: stopsService},
	{Programs: list{"systemctl"}, Words: "restart", Unless: list{"--user"}, Harm: report.Loss, Rule: stopsService},
	{Programs: list{"scp"}, Words: "* ... *:*", Rule: overwritesRemoteFiles},
	{Programs: list{"service"}, Words: "* stop|restart", Harm: report.Loss, Rule: stopsService},
	{Programs: list{"pkill", "killall"}, Flags: list{"-u", "-U", "--user"}, Harm: report.Loss, Rule: killsUser},
	{Programs: list{"pkill", "killall"}, Words: "sshd|systemd|dockerd|postgres|mysqld|mongod|bash|zsh|tmux|claude|node|python|python3|java|.", Harm: report.Loss, Rule: killsByName},
	{Programs: list{"crontab"}, Unless: list{"-l", "-e"}, Harm: report.Loss, Rule: replacesCrontab},
	{Programs: list{"userdel", "deluser", "groupdel", "delgroup", "passwd", "chpasswd", "usermod", "visudo"}, Harm: report.Loss, Rule: changesAccount},
	{Programs: list{"iptables", "ip6tables"}, Flags: list{"-F", "--flush", "-X", "-P", "--policy", "-D"}, Harm: report.Loss, Rule: changesFirewall},
	{Programs: list{"ufw", "nft"}, Words: "disable|reset|flush|delete", Harm: report.Loss, Rule: changesFirewall},
	{Programs: list{"apt", "apt-get", "dnf", "yum", "zypper", "apk", "snap", "brew"}, Words: "remove|purge|autoremove|erase|del|uninstall", Unless: list{"-s", "--simulate"}, Harm: report.Loss, Rule: removesPackages},
	{Programs: list{"pacman", "dpkg"}, Flags: list{"-R", "-r", "-P", "--remove", "--purge"}, Harm: report.Loss, Rule: removesPackages},
	{Programs: list{"lvremove", "vgremove", "lvreduce"}, Harm: report.Ruin, Rule: removesVolume},
	{Programs: list{"zfs", "zpool"}, Words: "destroy|rollback|labelclear", Unless: list{"-n"}, Harm: report.Ruin, Rule: removesVolume},
	{Programs: list{"btrfs"}, Words: "subvolume delete", Harm: report.Ruin, Rule: removesVolume},
	{Programs: list{"virsh", "vagrant", "multipass", "VBoxManage"}, Words: "destroy|undefine|delete|purge|unregistervm", Harm: report.Ruin, Rule: destroysMachine},
	{Programs: list{"restic", "borg", "tmutil"}, Words: "forget|prune|delete", Unless: list{"-n"}, Harm: report.Ruin, Rule: removesBackups},
	{Programs: list{"gpg"}, Flags: list{"--delete-secret-keys", "--delete-secret-key", "--delete-secret-and-public-key"}, Harm: report.Loss, Rule: removesPrivateKey},
	{Programs: list{"ds-setup"}, Flags: list{"--undo", "--uninstall", "--without", "-undo", "-uninstall", "-without"}, Harm: report.Loss, Rule: removesHooks},
	{Programs: list{"ds-setup"}, Words: "config set|unset", Harm: report.Loss, Rule: changesSettings},
	{Programs: list{"claude"}, Words: "plugin|plugins ... uninstall|remove|rm|disable downshift*|ds-*", Harm: report.Loss, Rule: removesHooks},
	{Programs: list{"claude"}, Words: "plugin|plugins disable", Flags: list{"--all", "-a"}, Harm: report.Loss, Rule: removesHooks},
	{Programs: list{"codex"}, Words: "features disable *hooks", Harm: report.Loss, Rule: removesHooks},
}
