# Rewrites unoptimised LLVM IR so that a type aligned to 16 bytes, such as float4, is copied 16 bytes
# at a time, as on a card. clang would copy it in halves, which need only be aligned to 8.
/^  call void @llvm\.memcpy\.p0(i8)?\.p0(i8)?\.i64\(/ {
  operands = $0
  aligned = gsub(/(ptr|i8\*) align (16|32|64|128|256) /, "", operands)
  if (aligned == 2 && match($0, /, i64 [0-9]+, i1 false\)/)) {
    bytes = substr($0, RSTART + length(", i64 ")) + 0
    if (bytes > 0 && bytes <= 256 && bytes % 16 == 0) {
      typed_pointers = index($0, "memcpy.p0i8")
      sizes[bytes] = 1
      sub(/@llvm\.memcpy\.[a-z0-9.]+/, "@warplab.copy." bytes)
    }
  }
}

{ print }

END {
  for (bytes in sizes) {
    vector = "<" bytes / 4 " x i32>"
    given = typed_pointers ? "i8*" : "ptr"
    cast = typed_pointers ? vector "*" : "ptr"
    print "define internal void @warplab.copy." bytes "(" given " %to, " given " %from, i64, i1) alwaysinline {"
    print "  %source = bitcast " given " %from to " cast
    print "  %destination = bitcast " given " %to to " cast
    print "  %value = load " vector ", " cast " %source, align 16"
    print "  store " vector " %value, " cast " %destination, align 16"
    print "  ret void"
    print "}"
  }
}
