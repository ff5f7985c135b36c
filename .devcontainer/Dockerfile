# Only what ./warplab needs in order to install the course's compiler and the rest, and the editor's language server.
FROM debian:12
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates clangd curl git less openssh-client sudo \
 && useradd --create-home --shell /bin/bash student \
 && echo 'student ALL=(root) NOPASSWD: ALL' >/etc/sudoers.d/student
ENV LANG=C.UTF-8
USER student
