#!/usr/bin/env bash
# Stands in for your renderer. From scenes.txt it writes STEM-LANGUAGE.mp4 and .srt, with ffmpeg and espeak-ng.
# Usage: render.sh WIDTHxHEIGHT STEM LANGUAGE...
set -euo pipefail

width=${1%x*} height=${1#*x}
mkdir -p "$(dirname "$2")"
stem=$(realpath "$2") scenes=$(realpath scenes.txt) photos=$(realpath ../../tests/photos)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
# A vertical film keeps its subtitles clear of an app's buttons.
style=Fontsize=18,MarginV=24
((width > height)) || style=Fontsize=10,MarginV=60,MarginL=50,MarginR=50

for language in "${@:3}"; do
  mkdir "$work/$language"
  cd "$work/$language"
  # Each scene lasts four seconds, and its sentence is spoken in the middle three.
  count=0
  while IFS='|' read -r _ photo sentence; do
    espeak-ng -v "$language" -w voice.wav -- "$sentence"
    ffmpeg -nostdin -v error -i "$photos/$photo.jpg" -i voice.wav -t 4 -af adelay=500,apad -preset superfast -c:a pcm_s16le \
      -vf "scale=$width:$height:force_original_aspect_ratio=increase,crop=$width:$height,format=yuv420p,loop=-1:1" "$count.mkv"
    echo "file $count.mkv" >>parts.txt
    printf '%d\n00:00:%02d,500 --> 00:00:%02d,500\n%s\n\n' $((count + 1)) $((count * 4)) $((count * 4 + 3)) "$sentence" >>cues.srt
    count=$((count + 1))
  done < <(grep "^$language|" "$scenes")
  ffmpeg -nostdin -v error -y -f concat -i parts.txt -vf "subtitles=cues.srt:force_style='$style'" -preset superfast "$stem-$language.mp4"
  cp cues.srt "$stem-$language.srt"
done
