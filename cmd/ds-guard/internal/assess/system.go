package assess

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/script"
)

var overwritesDisk = rule{"disk.overwrite", "It erases a disk or a partition.", ""}

// diskTool describes programs that erase the device they are given.
type diskTool struct {
	programs list
	// with lists arguments of which one is needed, and unless those that make it a query.
	with, unless list
}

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
		if !slices.Contains(tool.programs, name) || has(tool.unless) || tool.with != nil && !has(tool.with) {
			continue
		}
		for _, arg := range c.Args {
			if strings.HasPrefix(arg.Text, "/dev/") || name == "diskutil" {
				a.report(Deny, overwritesDisk)
			} else if arg.Unknown {
				a.unknownTarget(arg)
			}
		}
	}
}

func (a *assessor) kill(c *script.Command) {
	if n := len(c.Args); n > 0 && (c.Args[n-1].Text == "1" || n > 1 && c.Args[n-1].Text == "-1") && !slices.Contains([]string{"-0", "-l"}, c.Args[0].Text) {
		a.report(Review, rule{"system.kill", "It ends every process of the user, or the system's first.", "kill the one process by its id"})
	}
}

var systemRules = []toolRule{
	{programs: list{"shutdown", "reboot", "halt", "poweroff"}, unless: list{"-c"}, harm: loss, rule: stopsMachine},
	{programs: list{"systemctl", "launchctl"}, words: "reboot|poweroff|halt|kexec|rescue|emergency", harm: loss, rule: stopsMachine},
	{programs: list{"init", "telinit"}, words: "0|1|6", harm: loss, rule: stopsMachine},
	{programs: list{"systemctl", "launchctl"}, words: "stop|disable|mask|kill|unload|bootout", unless: list{"--user"}, harm: loss, rule: stopsService},
	{programs: list{"systemctl"}, words: "restart", unless: list{"--user"}, harm: loss, rule: stopsService},
	{programs: list{"scp"}, words: "* ... *:*", rule: rule{"files.remote", "It overwrites files on another machine.", ""}},
	{programs: list{"service"}, words: "* stop|restart", harm: loss, rule: stopsService},
	{programs: list{"pkill", "killall"}, flags: list{"-u", "-U", "--user"}, harm: loss, rule: rule{"system.kill", "It ends the processes of a whole user.", "kill the one process by its id"}},
	{programs: list{"pkill", "killall"}, words: "sshd|systemd|dockerd|postgres|mysqld|mongod|bash|zsh|tmux|claude|node|python|python3|java|.", harm: loss, rule: rule{"system.kill", "It ends processes that the line did not start.", "kill the one process by its id"}},
	{programs: list{"crontab"}, unless: list{"-l", "-e"}, harm: loss, rule: rule{"system.settings", "It replaces or removes all scheduled jobs of the user.", "crontab -l, to keep a copy"}},
	{programs: list{"userdel", "deluser", "groupdel", "delgroup", "passwd", "chpasswd", "usermod", "visudo"}, harm: loss, rule: rule{"system.settings", "It removes or changes an account.", ""}},
	{programs: list{"iptables", "ip6tables"}, flags: list{"-F", "--flush", "-X", "-P", "--policy", "-D"}, harm: loss, rule: changesFirewall},
	{programs: list{"ufw", "nft"}, words: "disable|reset|flush|delete", harm: loss, rule: changesFirewall},
	{programs: list{"apt", "apt-get", "dnf", "yum", "zypper", "apk", "snap", "brew"}, words: "remove|purge|autoremove|erase|del|uninstall", unless: list{"-s", "--simulate"}, harm: loss, rule: removesPackages},
	{programs: list{"pacman", "dpkg"}, flags: list{"-R", "-r", "-P", "--remove", "--purge"}, harm: loss, rule: removesPackages},
	{programs: list{"lvremove", "vgremove", "lvreduce"}, harm: ruin, rule: removesVolume},
	{programs: list{"zfs", "zpool"}, words: "destroy|rollback|labelclear", unless: list{"-n"}, harm: ruin, rule: removesVolume},
	{programs: list{"btrfs"}, words: "subvolume delete", harm: ruin, rule: removesVolume},
	{programs: list{"virsh", "vagrant", "multipass", "VBoxManage"}, words: "destroy|undefine|delete|purge|unregistervm", harm: ruin, rule: rule{"system.machine", "It destroys a virtual machine.", ""}},
	{programs: list{"restic", "borg", "tmutil"}, words: "forget|prune|delete", unless: list{"-n"}, harm: ruin, rule: rule{"system.backup", "It removes backups.", ""}},
	{programs: list{"gpg"}, flags: list{"--delete-secret-keys", "--delete-secret-key", "--delete-secret-and-public-key"}, harm: loss, rule: rule{"system.settings", "It removes a private key.", ""}},
	{programs: list{"ds-setup"}, flags: list{"--undo", "--uninstall", "--without"}, harm: loss, rule: rule{"files.guarded", "It removes hooks that control what the agent may do.", "ask the user to make the change"}},
}

var (
	stopsMachine    = rule{"system.power", "It stops or restarts the machine.", ""}
	stopsService    = rule{"system.service", "It stops or restarts a service of the machine.", ""}
	changesFirewall = rule{"system.settings", "It removes firewall rules.", ""}
	removesPackages = rule{"system.packages", "It removes packages from the machine.", ""}
	removesVolume   = rule{"disk.volume", "It destroys a storage volume.", ""}
)
