# shellcheck shell=bash
# Completion for dapsim. To use it in this shell: source <(dapsim --bash-completion)

_dapsim() {
  local command=${COMP_WORDS[1]} word=$2 previous=$3 offered
  # Bash makes three words of --kernel=inner.
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}

  if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
    _dapsim_offer commands
  elif ! _dapsim_offer "$command $previous"; then
    if [[ $word == -* ]]; then _dapsim_offer "$command options"; else _dapsim_offer "$command operands"; fi
  fi

  mapfile -t COMPREPLY < <(compgen -W "${offered%FILE}" -- "$word")
  if [[ $offered == *FILE ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "$word")
  fi
}
complete -F _dapsim dapsim

# Sets `offered` to the words for one place on the command line, with FILE last if a file will do too.
