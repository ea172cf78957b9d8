# From the repository's root:  docker build -f ingest-cli/Dockerfile -t feedberg:0.1.0 .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn --batch-mode --no-transfer-progress -Dquick -DskipTests -pl ingest-cli -am package \
    && mkdir /opt/feedberg \
    && tar -xzf ingest-cli/target/feedberg-*.tar.gz -C /opt/feedberg --strip-components=1

FROM eclipse-temurin:25-jre
COPY --from=build /opt/feedberg /opt/feedberg
# The first run makes the AOT cache in lib/cache, which a read-only pod could not. One that was made
# for the heap of a very large build machine would not suit a pod's.
RUN JAVA_TOOL_OPTIONS=-Xmx1g /opt/feedberg/bin/feedberg --version \
    && test -f /opt/feedberg/lib/cache/classes.aot \
    && chmod -R a+rX /opt/feedberg \
    && useradd --uid 10001 --no-create-home --home-dir /tmp feedberg
# A container's own disk vanishes with it, so there is no default warehouse.
ENV PATH=/opt/feedberg/bin:$PATH FEEDBERG_NO_DEFAULT_WAREHOUSE=1
USER 10001:10001
WORKDIR /tmp
ENTRYPOINT ["/opt/feedberg/bin/feedberg"]
CMD ["--help"]
