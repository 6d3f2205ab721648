#!/usr/bin/env bash
# Builds a static, decode-only ffmpeg and ffprobe for the extractor's zip, into the folder given.
# The source is this machine's distribution's, so it carries the distribution's security fixes. No GPL part and no
# network code is built. Needs x86-64 Debian or Ubuntu, with ffmpeg 4.4 or later in its archive.
set -euo pipefail

mkdir -p "$1"
out=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# A private copy of apt's sources, turned into source lists, so that the machine's own settings stay as they are.
mkdir -p parts lists/partial cache
for file in /etc/apt/sources.list /etc/apt/sources.list.d/*; do
  if [[ -f $file ]] && grep -q -E '/(debian|ubuntu)' "$file"; then
    sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$file" >"parts/$(basename "$file")"
  fi
done
apt=(apt-get -qq -o Dir::Etc::sourcelist=/dev/null -o "Dir::Etc::sourceparts=$work/parts"
  -o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
"${apt[@]}" source ffmpeg >/dev/null
cd ffmpeg-*/
if dpkg --compare-versions "$(cat RELEASE)" lt 4.4; then
  echo "This distribution has ffmpeg $(cat RELEASE), and the extractor needs 4.4. Build on Debian 12, Ubuntu 22.04 or later." >&2
  exit 1
fi

delivery=h264,hevc,vp8,vp9,libaom_av1,mpeg4,mpeg2video,mpeg1video,msmpeg4v2,msmpeg4v3,h263,theora,wmv2,mjpeg
masters=prores,dnxhd,cfhd,ffv1,qtrle,png,huffyuv,ffvhuff,utvideo,magicyuv,hap,jpeg2000,dvvideo,v210,rawvideo
sound='aac,aac_latm,mp3float,mp2float,opus,vorbis,flac,alac,ac3,eac3,dca,truehd,wmav2,adpcm_ms,adpcm_ima_qt,adpcm_ima_wav,pcm_*'
./configure --disable-everything --disable-autodetect --disable-network --disable-doc --disable-debug \
  --disable-avdevice --disable-ffplay --enable-zlib --enable-libaom \
  --pkg-config-flags=--static --extra-ldexeflags=-static \
  --enable-protocol=file,pipe --enable-demuxer=mov,matroska,avi,mpegts \
  --enable-decoder="$delivery,$masters,$sound,subrip,ass,ssa,webvtt,movtext,text" \
  --enable-parser=h264,hevc,vp8,vp9,av1,mpeg4video,mpegvideo,h263,vp3,mjpeg,dnxhd,aac,aac_latm,mpegaudio,opus,vorbis,flac,ac3,dca,mlp \
  --enable-encoder=wrapped_avframe,pcm_s16le,subrip --enable-muxer=yuv4mpegpipe,pcm_s16le,srt,null \
  --enable-filter=settb,setparams,metadata,select,scale,format,setsar,transpose,hflip,vflip,rotate,crop,aresample,aformat >/dev/null
make --silent --jobs "$(nproc)" ffmpeg ffprobe 2>"$work/warnings" || { cat "$work/warnings" >&2; exit 1; }

cp COPYING.LGPLv2.1 "$out/FFMPEG-LICENSE"
cp /usr/share/doc/libaom-dev/copyright "$out/LIBAOM-LICENSE"
./ffmpeg -version >"$out/FFMPEG-BUILD"
cp ffprobe ffmpeg "$out/"
