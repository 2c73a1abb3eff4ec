#!/bin/sh
# How these files were made. Each holds 0.2 s of noise, and then a tone that rises from 300 to 700 Hz in 1 s.
set -e
sound() { ffmpeg -v error -y -f lavfi -i "aevalsrc='if(lt(t,0.2),0.6*random(0)-0.3,0.5*sin(2*PI*(220*t+200*t*t)))':s=16000:d=1.2" -bitexact "$@"; }
sound -c:a aac -b:a 24k phone.m4a
sound -c:a aac -b:a 24k phone.aac
sound -c:a aac -b:a 24k phone.3gp
sound -c:a libopus -b:a 24k -live 1 -f webm - > browser.webm
sound -c:a wmav2 -b:a 24k recorder.wma
sound -f lavfi -i color=s=16x16:d=1.2:r=5 -c:v mpeg4 -af 'pan=stereo|c1=c0' -c:a aac -b:a 24k video.mp4
sound -q:a 2 -write_xing 0 no-header.mp3
