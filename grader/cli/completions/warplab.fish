# Completion for fish. Where the program offers nothing, file names are completed.
function __warplab_offers
    set -l words (commandline -opc)
    set -l begun (commandline -ct)
    $words[1] complete -- $words[2..-1] "$begun" 2>/dev/null
end
complete -c warplab -n '__warplab_offers | string length -q' -f -a '(__warplab_offers)'
