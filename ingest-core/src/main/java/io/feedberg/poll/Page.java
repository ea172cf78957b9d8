package io.feedberg.poll;

import io.feedberg.conform.Conformed;
import io.feedberg.parse.Document;
import io.feedberg.source.Download;
import io.feedberg.state.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;

/**
 * A document whose entries the sink has, from it or from a page that it repeats. Its bytes may be
 * gone by now.
 */
record Page(
    Download download,
    Document.Links links,
    Conformed conformed,
    PageFingerprint shown,
    Instant fetched)
    implements DocumentLoader.Result {

  /** For {@code every: auto}. */
  Duration pace() {
    Duration asked = Collections.max(List.of(download.maxAge(), links.ttl()));
    return Schedule.paceOf(shown.dates(), asked, fetched).truncatedTo(ChronoUnit.SECONDS);
  }

  boolean holdsPosts() {
    return conformed.schema().kind().isPosts();
  }
}
