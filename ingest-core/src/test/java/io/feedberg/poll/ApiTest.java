package io.feedberg.poll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.ConfigException;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedsFile;
import io.feedberg.config.TypedUrl;
import io.feedberg.state.Arrival;
import io.feedberg.testing.Site;
import io.feedberg.testing.Site.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApiTest {
  private static final String CURSOR = "paginate: {cursor: next, param: after}";

  @AutoClose private final Site site = new Site();
  private final Polling polling = new Polling();
  @TempDir Path folder;

  private Feed feed(String target, String settings) throws IOException {
    String yaml =
        "feeds: [{name: api, source: '%s', items: data, %s}]".formatted(site.url(target), settings);
    return FeedsFile.read(Files.writeString(folder.resolve("feeds.yaml"), yaml)).feeds().get(0);
  }

  private PollResult poll(String settings) throws IOException {
    return polling.poll(feed("/api", settings));
  }

  private static String page(String ids, String envelope) {
    String data =
        ids.chars().mapToObj(id -> "{'id':'" + (char) id + "'}").collect(Collectors.joining(","));
    return ("{'data':[" + data + "]," + envelope + "}").replace('\'', '"');
  }

  private void serve(String query, String ids, String envelope) {
    site.serve("/api" + query, page(ids, envelope));
  }

  private void assertWhole(PollResult polled, String... ids) {
    assertThat(polled.error()).isNull();
    assertThat(polling.ids).containsExactly(ids);
    assertThat(polled.arrivals()).extracting(Arrival::complete).containsExactly(true);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'has_more':true",
        "'nextPageToken':'x'",
        "'next_page':2",
        "'meta':{'pagination':{'total':2}}",
        "'totalPages':2",
        "'_links':{'next':{'href':'/2'}}",
        "'links':[{'rel':'next','href':'/2'}]",
        "'@odata.nextLink':'/2'",
        "'offset':'itrAbc'",
        "'last':false",
        "'a':{'b':{'pageInfo':{'hasNextPage':true}}}"
      })
  void answerThatPointsToMoreLoadsNothingUntilPaginateIsSet(String envelope) throws IOException {
    serve("", "a", envelope);

    assertThat(poll("").error()).contains("more pages", "`paginate`");
    assertThat(polling.ids).isEmpty();
    assertWhole(poll("paginate: none"), "a");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'has_more':false,'cursor':'x'",
        "'next':null,'count':1",
        "'next_cursor':'','offset':20,'after':'2026-03-01'",
        "'facets':[{'count':9}]",
        "'total':12.5,'pages':1"
      })
  void answerThatIsAllThereIsLoads(String envelope) throws IOException {
    serve("", "a", envelope);

    assertWhole(poll(""), "a");
  }

  @Test
  void cursorIsEscapedAndFollowedPastAnEmptyPage() throws IOException {
    serve("", "a", "'next':'x+ &='");
    serve("?after=x%2B%20%26%3D", "", "'next':7");
    serve("?after=7", "b", "'next':'8','has_more':false");

    assertWhole(poll(CURSOR), "a", "b");
  }

  @Test
  void emptyPageThatGivesItsOwnCursorIsTheEnd() throws IOException {
    serve("", "a", "'next':'x'");
    serve("?after=x", "", "'next':'x'");

    assertWhole(poll(CURSOR), "a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "'next':'x'|the pages loop",
        "'has_more':true|nothing at next",
        "'next':'gone'|HTTP 404"
      })
  void readThatBreaksOffFailsAndIsNotComplete(String second, String error) throws IOException {
    serve("", "a", "'next':'x'");
    serve("?after=x", "b", second);
    site.serve("/api?after=gone", Reply.status(404));

    PollResult polled = poll(CURSOR);

    assertThat(polled.error()).contains(error);
    assertThat(polled.arrivals()).extracting(Arrival::complete).containsExactly(false);
  }

  @Test
  void readThatEndsBelowItsTotalIsNotComplete() throws IOException {
    serve("", "a", "'next':null,'total':5");

    PollResult polled = poll(CURSOR);

    assertThat(polled.notes()).singleElement().asString().contains("counts 5 records, and 1 came");
    assertThat(polled.arrivals()).extracting(Arrival::complete).containsExactly(false);
  }

  @Test
  void deferredReadIsNotComplete() throws IOException {
    serve("", "a", "'next':'x'");
    site.serve(
        "/api?after=x",
        request -> {
          polling.poller.cancel();
          return Reply.status(429);
        });

    PollResult polled = poll(CURSOR);

    assertThat(polled.status()).isEqualTo(PollResult.Status.DEFERRED);
    assertThat(polled.arrivals()).extracting(Arrival::complete).containsExactly(false);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void pagesMayCountFromZeroOrOne(int base) throws IOException {
    serve("", "a", "'took':1");
    serve("?p=" + base, "a", "'took':2");
    serve("?p=" + (base + 1), "b", "");
    serve("?p=" + (base + 2), "", "");

    assertWhole(poll("paginate: {page: p}"), "a", "b");
  }

  @Test
  void offsetGoesOnFromTheSourcesOwnByTheRecordsThatCame() throws IOException {
    serve("?skip=10&n=2", "ab", "");
    serve("?n=2&skip=12", "c", "");

    assertWhole(polling.poll(feed("/api?skip=10&n=2", "paginate: {offset: skip}")), "a", "b", "c");
    assertThat(site.targets()).endsWith("/api?n=2&skip=13");
  }

  @Test
  void laterPageIsReadAgainThoughTheFirstIsUnchanged() throws IOException {
    serve("", "a", "");
    serve("?o=1", "", "");
    poll("paginate: {offset: o}");
    serve("?o=1", "b", "'has_more':false");

    assertWhole(poll("paginate: {offset: o}"), "a", "b");
  }

  @Test
  void apiThatIgnoresTheParameterFails() throws IOException {
    serve("", "a", "");

    assertThat(poll("paginate: {page: p}").error()).contains("ignore the parameter p");
  }

  @Test
  void missingPageThatWasPromisedFails() throws IOException {
    serve("", "a", "'total':2");
    site.serve("/api?o=1", Reply.status(404));

    assertThat(poll("paginate: {offset: o}").error()).startsWith("page 2: HTTP 404");
  }

  @Test
  void rateLimitIsWaitedOut() throws IOException {
    AtomicInteger asked = new AtomicInteger();
    site.serve(
        "/api",
        request ->
            asked.incrementAndGet() < 5
                ? Reply.status(429).with("Retry-After", "0")
                : Reply.ok(page("a", "")));

    assertWhole(poll(""), "a");
  }

  @ParameterizedTest
  @CsvSource({"3600,", "60,30"})
  void rateLimitThatOutlastsTheRunIsLeftToALaterOne(int wait, Integer deadline) throws IOException {
    polling.deadline = deadline == null ? null : polling.now.plusSeconds(deadline);
    site.serve("/api", Reply.status(429).with("Retry-After", "" + wait));

    assertThat(poll("").state().health().retryAt()).isEqualTo(polling.now.plusSeconds(wait));
    assertThat(site.targets()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2026-02-01T09:00:00+02:00||2026-02-01T09:00:00+02:00",
        "2026-02-01T09:00:00+02:00|overlap: 10m|2026-02-01T06:50:00Z",
        "2026-02-01 09:00:00.5|overlap: 10m|2026-02-01 08:50:00",
        "2026-02-01|overlap: 10m|2026-01-31",
        "1770000600|overlap: 10m|1770000000",
        "1770000600000|overlap: 10m|1770000000000",
        "2026-02-02T02:40:00Z|format: unix|1770000000",
        "2026-02-01T09:00:00Z|format: dd.MM.yyyy|01.02.2026",
        "10||10",
        "5200000000000|format: number|5200000000000"
      })
  void watermarkIsTheGreatestPastValueInTheApisOwnSpelling(String value, String more, String asked)
      throws IOException {
    String records =
        "[{'id':1,'Changed At':'%s'},{'id':2,'Changed At':9},{'id':3,'Changed At':'%s'},{'id':4}]"
            .formatted(value, value.length() == 13 ? "soon" : "2031-01-01");
    site.serve("/api", ("{'data':" + records + "}").replace('\'', '"'));
    String settings =
        "incremental: {field: changed_at, param: since, %s}".formatted(Objects.toString(more, ""));

    assertThat(poll(settings).arrivals()).extracting(Arrival::complete).containsExactly(false);
    poll(settings);

    assertThat(site.targets())
        .map(TypedUrl::decoded)
        .containsExactly("/api", "/api?since=" + asked);
  }

  @Test
  void incrementalFieldThatNoRecordHasIsNoted() throws IOException {
    serve("", "a", "");

    assertThat(poll("incremental: {field: chnged, param: since}").notes())
        .singleElement()
        .asString()
        .contains("chnged");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mode: snapshot, incremental: {field: a, param: b}|would delete the rest",
        "incremental: {field: a}|needs `param`",
        "incremental: {field: a, param: b, overlap: 1m, format: number}|does not go with",
        "paginate: {cursor: a}|{cursor: PATH, param: PARAM}",
        "paginate: yes|{page: PARAM}",
        "next: a, paginate: {page: p}|keep one",
        "paginate: {page: p}, incremental: {field: a, param: p}|the same parameter",
        "auth: {oauth2: {token_url: login, client_id: a, client_secret: b}}|http(s) URL",
        "auth: {oauth2: {client_secret: top,hush}}|and no other key"
      })
  void settingsThatCannotWorkAreRefused(String settings, String message) {
    assertThatThrownBy(() -> feed("/api", settings))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hush");
  }

  @Test
  void equalRecordsOnDifferentPagesAreSeparateRows() throws IOException {
    serve("", "a", "'next':'x'");
    serve("?after=x", "aa", "'next':null");

    assertThat(poll(CURSOR + ", key: '*'").error()).isNull();
    assertThat(polling.ids).hasSize(3).doesNotHaveDuplicates();
  }
}
