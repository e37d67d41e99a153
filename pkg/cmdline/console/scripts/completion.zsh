#compdef @PROGRAM@
_@PROGRAM@() {
	local offer= first= word=$words[CURRENT] previous=$words[CURRENT-1]
	((CURRENT > 2)) && first=$words[2]
	[[ $word == --*=* ]] && previous=${word%%=*} && compset -P 1 '*='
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
	[[ -n $offer ]] && compset -P '*,'
	compadd -- ${=offer} || _files
}
if [[ $funcstack[1] == _@PROGRAM@ ]]; then _@PROGRAM@ "$@"; else compdef _@PROGRAM@ @PROGRAM@; fi
