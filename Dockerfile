FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH VERSION
ENV CGO_ENABLED=0 GOARCH=$TARGETARCH
RUN mkdir -p /out /empty \
    && go build -trimpath -ldflags "-s -w -X $(go list -m)/hub/internal/version.release=$VERSION" -o /out/usr/local/bin/ ./hub/cmd/hubbub \
    && packaging/notices >/out/THIRD-PARTY-NOTICES.txt

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/ /
COPY --from=build --chown=65532:65532 /empty /tmp
COPY --from=build --chown=65532:65532 /empty /data
USER 65532:65532
# With `container` set, serve prints no sign-in link even to a terminal, which the engine would log.
ENV PATH=/usr/local/bin HUBBUB_HOME=/data container=oci
VOLUME /data
EXPOSE 10086/tcp 10086/udp
HEALTHCHECK CMD ["hubbub", "status"]
ENTRYPOINT ["hubbub"]
CMD ["serve"]
