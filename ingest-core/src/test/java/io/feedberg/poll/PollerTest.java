package io.feedberg.poll;

import static io.feedberg.poll.PollResult.Status.DEFERRED;
import static io.feedberg.poll.PollResult.Status.FAILED;
import static io.feedberg.poll.PollResult.Status.NOT_MODIFIED;
import static io.feedberg.poll.PollResult.Status.OK;
import static io.feedberg.poll.Polling.named;
import static io.feedberg.poll.Polling.rss;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.Contract;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.state.FeedState;
import io.feedberg.testing.Site;
import io.feedberg.testing.Site.Reply;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class PollerTest {
  @AutoClose private final Site site = new Site();
  @AutoClose private final Site other = new Site("127.0.0.2");
  private final Polling polling = new Polling();

  @Test
  void notModifiedAnswerLeavesTheStateEqual() {
    String url = serveWithEtag(rss(1));
    PollResult first = polling.poll(url);
    polling.now = polling.now.plusSeconds(300);
    PollResult second = polling.poll(url);

    assertThat(first.status()).isEqualTo(OK);
    assertThat(site.lastRequest().header("If-None-Match")).isEqualTo("\"v1\"");
    assertThat(second.status()).isEqualTo(NOT_MODIFIED);
    assertThat(second.state()).isEqualTo(first.state());
  }

  @Test
  void sameBodyWithoutValidatorsIsNotLoadedAgainAndLeavesTheStateEqual() {
    String url = site.serve("/feed", rss(1));
    PollResult first = polling.poll(url);
    polling.now = polling.now.plus(Duration.ofDays(3));

    assertThat(polling.poll(url).state()).isEqualTo(first.state());
    assertThat(polling.documents).isEmpty();
  }

  @Test
  void lastModifiedIsSentBack() {
    String date = "Thu, 01 Jan 2026 00:00:00 GMT";
    String url = site.serve("/feed", Reply.ok(rss(1)).with("Last-Modified", date));
    polling.poll(url);
    polling.poll(url);

    assertThat(site.lastRequest().header("If-Modified-Since")).isEqualTo(date);
  }

  @Test
  void frozenValidatorHidesNewsForADayAtMost() {
    polling.poll(serveWithEtag(rss(1)));
    String url = serveWithEtag(rss(2, 1));
    polling.now = polling.now.plus(Duration.ofHours(25));

    polling.poll(url);

    assertThat(polling.ids).contains("p2");
  }

  @Test
  void changedSettingReadsTheFeedAgain() {
    String url = serveWithEtag(rss(1));
    polling.poll(url);

    Feed changed = Feed.from(url).name("feed").timezone(ZoneId.of("Asia/Tokyo")).build();
    assertThat(polling.poll(changed).status()).isEqualTo(OK);
  }

  @Test
  void failedDocumentFailsOnEveryPollAndIsNeverBackedOff() {
    String url = serveWithEtag(rss(1));
    Contract twoEntries =
        new Contract(
            1, Contract.NewFields.EVOLVE, Contract.BadEntries.FAIL, 2, List.of(), Map.of());
    for (int i = 0; i < 8; i++) {
      PollResult polled = polling.poll(Feed.from(url).name("feed").contract(twoEntries).build());
      assertThat(polled.brokeContract()).isTrue();
    }

    assertThat(site.requests()).hasSize(8);
    assertThat(polling.documents).isEmpty();
  }

  @Test
  void retryAfterHoldsAcrossRuns() {
    String url = site.serve("/feed", Reply.status(429).with("Retry-After", "600"));
    PollResult refused = polling.poll(url);
    site.serve("/feed", rss(1));
    PollResult waiting = polling.poll(url);

    assertThat(site.requests()).hasSize(1);
    assertThat(waiting.status()).isEqualTo(FAILED);
    assertThat(waiting.error()).contains("429", "2026-03-01T00:10:00Z");
    assertThat(waiting.state()).isEqualTo(refused.state());
    polling.now = polling.now.plusSeconds(600);
    assertThat(polling.poll(url).state().health()).isEqualTo(FeedState.Health.FINE);
  }

  @Test
  void retryAfterMayBeADateAndIsCapped() {
    Reply busy = Reply.status(503).with("Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT");

    assertThat(polling.poll(site.serve("/feed", busy)).state().health().retryAt())
        .isEqualTo(polling.now.plus(Duration.ofDays(1)));
  }

  @Test
  void feedThatKeepsFailingIsTriedLessOftenUntilItsSettingsChange() {
    for (int i = 0; i < 8; i++) {
      assertThat(polling.poll(site.url("/typo")).error()).contains("404");
    }

    assertThat(site.requests()).hasSize(5);
    assertThat(polling.poll(site.serve("/feed", rss(1))).status()).isEqualTo(OK);
  }

  @Test
  void secretThatAServerEchoesReachesNeitherErrorNorState() {
    polling.environment.put("KEY", "sesame-open");
    site.serve(
        "/sesame-open", Reply.redirect("http://127.0.0.1:" + site.port() + "/x/sesame-open"));
    site.serve("/x/sesame-open", "{\"sesame-open\": sesame-open\n\033[2J");

    PollResult polled = polling.poll(site.url("/${KEY}"));

    assertThat(polled.status()).isEqualTo(FAILED);
    assertThat(polled.error() + polled.state()).doesNotContain("sesame-open", "\n", "\033");
  }

  @Test
  void unsetVariableFailsOnlyItsFeed() {
    Feed fine = Feed.from(site.serve("/feed", rss(1))).name("fine").build();
    Map<String, PollResult> polled = polling.pollAll(List.of(named(site.url("/${UNSET}")), fine));

    assertThat(polled.get("feed").error()).contains("UNSET");
    assertThat(polled.get("fine").status()).isEqualTo(OK);
  }

  @Test
  void busyHostGetsSixRequestsAtOnceAndHoldsUpNoOther() {
    CountDownLatch sixArrived = new CountDownLatch(6);
    CountDownLatch otherServed = new CountDownLatch(1);
    AtomicInteger arrivedMeanwhile = new AtomicInteger();
    site.serve(
        "/slow",
        request -> {
          sixArrived.countDown();
          otherServed.await();
          return Reply.status(404);
        });
    List<Feed> feeds = new ArrayList<>(feeds(site.url("/slow"), 200));
    Site.Page release =
        request -> {
          sixArrived.await();
          arrivedMeanwhile.set(site.requests().size());
          otherServed.countDown();
          return Reply.ok(rss(1));
        };
    feeds.add(named(other.serve("/feed", release)));

    assertThat(polling.pollAll(feeds)).hasSize(201);
    assertThat(arrivedMeanwhile).hasValue(6);
  }

  @Test
  void cancellingDefersWhatIsInFlightOrQueuedAndThoseGoFirstNextTime() {
    // A request of the first poll may arrive late, and must not cancel the second.
    AtomicInteger arrivals = new AtomicInteger();
    site.serve(
        "/feed",
        request -> {
          if (arrivals.getAndIncrement() == 0) {
            polling.poller.cancel();
          }
          new CountDownLatch(1).await();
          return Reply.status(500);
        });
    List<Feed> feeds = feeds(site.url("/feed"), 30);
    assertThat(polling.pollAll(feeds.subList(20, 30)).values())
        .hasSize(10)
        .allMatch(polled -> polled.status() == DEFERRED && polled.state().health().deferred());

    CountDownLatch firstSix = new CountDownLatch(6);
    other.serve(
        "/feed",
        request -> {
          firstSix.countDown();
          firstSix.await();
          return Reply.ok(rss(1));
        });
    assertThat(polling.pollAll(feeds(other.url("/feed"), 30)).values())
        .allMatch(polled -> polled.status() == OK && !polled.state().health().deferred());
    assertThat(other.targets().subList(0, 6)).allMatch(target -> target.matches(".*=2\\d"));
  }

  @Test
  void pastDeadlineDefersWithoutARequest() {
    polling.deadline = polling.now;

    assertThat(polling.poll(site.serve("/feed", rss(1))).status()).isEqualTo(DEFERRED);
    assertThat(site.requests()).isEmpty();
  }

  @Test
  void intakesOwnExceptionEndsThePollAndIsNoFeedsFailure() {
    FeedException diskFull = new FeedException("disk full");
    Polling broken =
        new Polling() {
          @Override
          void accepted(String document) {
            throw diskFull;
          }
        };

    assertThatThrownBy(() -> broken.poll(site.serve("/feed", rss(1)))).isSameAs(diskFull);
    assertThat(broken.finished).isEmpty();
  }

  @Test
  void webPageLeadsToItsFeedOnceAndUnderTheSameName() {
    String page =
        "<html><head><link rel=alternate type=application/rss+xml href='%s'></head></html>";
    site.serve("/feed", rss(1));
    String url = site.serve("/", page.formatted("feed"));

    assertThat(polling.poll(url).status()).isEqualTo(OK);
    assertThat(polling.poll(url).status()).isEqualTo(NOT_MODIFIED);
    assertThat(polling.poll(site.serve("/two", page.formatted("/"))).error()).contains("no feed");
  }

  @Test
  void opmlBecomesItsFeedsWithCredentialsOnlyForItsOwnOrigin() {
    polling.environment.put("KEY", "sesame-open");
    String known = site.serve("/known", rss(3));
    String away = other.serve("/b", rss(2)) + "?x=${KEY}";
    String url = site.serve("/list", opml(site.serve("/a", rss(1)), away, known, site.url("/a")));
    Feed list = Feed.from(url).headers(Map.of("X-Key", "${KEY}")).build();

    Map<String, PollResult> polled = polling.pollAll(List.of(list, named(known)));

    assertThat(polled.values()).hasSize(3).allMatch(feed -> feed.status() == OK);
    assertThat(site.requests())
        .filteredOn(request -> request.header("X-Key") != null)
        .extracting(Site.Request::target)
        .containsExactly("/list", "/a");
    assertThat(other.lastRequest().header("X-Key")).isNull();
    assertThat(other.lastRequest().target()).doesNotContain("sesame");
  }

  @Test
  void opmlFollowsNeitherAnotherListNorAFile() {
    String inner = site.serve("/inner", opml(site.serve("/a", rss(1))));
    Map<String, PollResult> polled =
        polling.pollAll(
            List.of(named(site.serve("/list", opml(inner, "file:///no/such/feed.xml")))));

    assertThat(polled.values()).hasSize(2).allMatch(feed -> feed.status() == FAILED);
    assertThat(site.targets()).doesNotContain("/a");
  }

  @Test
  void opmlThatRecoversIsClearedOfItsFailure() {
    polling.poll(site.url("/list"));
    String url = site.serve("/list", opml(site.serve("/a", rss(1))));

    assertThat(polling.poll(url).state().health()).isEqualTo(FeedState.Health.FINE);
    assertThat(polling.pollAll(List.of(named(url)))).hasSize(1).doesNotContainKey("feed");
  }

  private String serveWithEtag(String body) {
    return site.serve(
        "/feed",
        request ->
            request.header("If-None-Match") == null
                ? Reply.ok(body).with("ETag", "\"v1\"")
                : Reply.status(304));
  }

  private static List<Feed> feeds(String url, int count) {
    return IntStream.range(0, count)
        .mapToObj(n -> Feed.from(url + "?n=" + n).name("f" + n).build())
        .toList();
  }

  private static String opml(String... urls) {
    StringBuilder opml = new StringBuilder("<opml version='2.0'><head/><body>");
    for (String url : urls) {
      opml.append("<outline text='t' xmlUrl='").append(url).append("'/>");
    }
    return opml + "</body></opml>";
  }
}
