# Offers the flags in the other arguments wherever the condition in the first one holds.
function __@FUNCTION@_offer_flags --argument-names condition
	for flag in $argv[2..-1]
		set -l values
		test $flag = --@FLAG@; and set -a values '@FLAG_VALUES@'
		set -l options -l (string sub --start 3 -- $flag)
		if test -n "$values[1]"
			# A list is completed after its last comma.
			set -a options -x -a "(__fish_append , $values[1])"
		else if set -q values[1]
			set -a options -r
		end
		complete -c @PROGRAM@ -n $condition $options
	end
end

# __fish_use_subcommand would take a flag's value for a command.
__@FUNCTION@_offer_flags 'not __fish_seen_subcommand_from @COMMANDS@' @FLAGS@
complete -c @PROGRAM@ -f -n 'test (count (commandline -opc)) = 1' -a @COMMAND@ -d '@COMMAND_USAGE@'
__@FUNCTION@_offer_flags '__fish_seen_subcommand_from @COMMAND@' @COMMAND_FLAGS@
complete -c @PROGRAM@ -n '__fish_seen_subcommand_from completion' -f -a 'bash zsh fish'
functions --erase __@FUNCTION@_offer_flags
