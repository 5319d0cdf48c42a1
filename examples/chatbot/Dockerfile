# This file has not been built: no container engine was at hand. From the repository's root:
#
#   docker build -f examples/chatbot/Dockerfile -t chatbot .
#   docker run -p 127.0.0.1:8080:8080 -v "$PWD/data:/data:ro" chatbot
#
# Mount the folder that holds kb.jsonl, not the file: an update replaces the file.
FROM golang:1.26 AS build
COPY . /src
WORKDIR /src/examples/chatbot
RUN CGO_ENABLED=0 go build -trimpath -o /chatbot .

FROM scratch
COPY --from=build /chatbot /chatbot
USER 65534:65534
EXPOSE 8080
ENTRYPOINT ["/chatbot", "-addr", ":8080"]
CMD ["/data/kb.jsonl"]
