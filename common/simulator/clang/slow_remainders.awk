# Rewrites LLVM IR, before it is optimised, so that `t % (2 * distance)` stays a division in a loop
# that doubles or halves `distance`, as it does with nvcc. From release 15 on, clang would see that
# the divisor is always a power of two, and use a mask, which the model would time as far faster.
#
# Each divisor goes through a function that hides it in that case alone. The function asks the
# optimiser what it has worked out, with llvm.is.constant, and leaves no trace in any other case.
/^  %[^ ]+ = [su]rem i(32|64) [^ ]+ %/ {
  type = $4
  types[type] = 1
  divisor = $6
  sub(/,$/, "", divisor)
  hidden = "%warplab.divisor." NR
  line = match($0, /, !dbg .*/) ? substr($0, RSTART) : ""
  print "  " hidden " = call " type " @warplab.divisor." type "(" type " " $5 " " type " " divisor ")" line
  print "  " $1 " = " $3 " " type " " $5 " " hidden line
  next
}

/^declare .*@llvm\./ {
  match($0, /@[^(]+/)
  declared[substr($0, RSTART, RLENGTH)] = 1
}

{ print }

function declare(result, name, parameters) {
  if (!(name in declared)) print "declare " result " " name "(" parameters ")"
  declared[name] = 1
}

function emit(text) {
  gsub(/TYPE/, type, text)
  print text
}

END {
  for (type in types) {
    declare(type, "@llvm.ctpop." type, type)
    declare(type, "@llvm.cttz." type, type ", i1")
    declare("i1", "@llvm.is.constant." type, type)
    declare("i1", "@llvm.is.constant.i1", "i1")
    move = type == "i32" ? "\"mov.b32 $0, $1;\", \"=r,r\"" : "\"mov.b64 $0, $1;\", \"=l,l\""

    emit("define internal TYPE @warplab.divisor.TYPE(TYPE %dividend, TYPE %divisor) alwaysinline {")
    # Does the optimiser know whether it is a power of two?
    emit("  %ones = call TYPE @llvm.ctpop.TYPE(TYPE %divisor)")
    emit("  %is_power = icmp ult TYPE %ones, 2")
    emit("  %knows_power = call i1 @llvm.is.constant.i1(i1 %is_power)")
    # nvcc knows that too of a constant, and of `2 << level`, for which a division becomes a shift.
    emit("  %knows_value = call i1 @llvm.is.constant.TYPE(TYPE %divisor)")
    emit("  %zeros = call TYPE @llvm.cttz.TYPE(TYPE %divisor, i1 true)")
    emit("  %shifted = lshr TYPE %dividend, %zeros")
    emit("  %quotient = udiv TYPE %dividend, %divisor")
    emit("  %is_shift = icmp eq TYPE %shifted, %quotient")
    emit("  %knows_shift = call i1 @llvm.is.constant.i1(i1 %is_shift)")
    emit("  %nvcc_knows = or i1 %knows_value, %knows_shift")
    emit("  %hides = select i1 %nvcc_knows, i1 false, i1 %knows_power")
    emit("  %hidden = call TYPE asm " move "(TYPE %divisor) nounwind readnone willreturn")
    emit("  %result = select i1 %hides, TYPE %hidden, TYPE %divisor")
    emit("  ret TYPE %result")
    emit("}")
  }
}
