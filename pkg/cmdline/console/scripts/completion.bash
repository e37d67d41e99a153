_@FUNCTION@() {
	local offer= first= word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]}
	((COMP_CWORD > 1)) && first=${COMP_WORDS[1]}
	# Bash makes a word of the "=" in "--flag=value".
	[[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD-2]}
	[[ $word == = ]] && word=
	# After the first word, flags wait for a dash, or they would keep the shell from offering file names.
	case $first:$word in
	@COMMAND@:-*) offer='@COMMAND_FLAGS@' ;;
	completion:*) offer='bash zsh fish' ;;
	--:*) ;;
	--*:-*) offer='@FLAGS@' ;;
	:*) offer='@FLAGS@ @COMMANDS@' ;;
	esac
	case $previous in
	--@FLAG@) offer='@FLAG_VALUES@' ;;
	esac
	# A list is completed after its last comma.
	COMPREPLY=($(compgen -P "${word%"${word##*,}"}" -W "$offer" -- "${word##*,}"))
}
complete -o default -F _@FUNCTION@ @PROGRAM@
