package io.feedberg.poll;

import static io.feedberg.poll.PollResult.Status.FAILED;
import static io.feedberg.poll.PollResult.Status.NOT_MODIFIED;
import static io.feedberg.poll.PollResult.Status.OK;
import static io.feedberg.poll.Polling.link;
import static io.feedberg.poll.Polling.rss;
import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.config.Contract;
import io.feedberg.config.Feed;
import io.feedberg.config.Window;
import io.feedberg.state.FeedState;
import io.feedberg.testing.Site;
import io.feedberg.testing.Site.Reply;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PaginationTest {
  private static final String WORDPRESS = "<generator>https://wordpress.org/?v=6.5</generator>";

  @AutoClose private final Site site = new Site();
  private final Polling polling = new Polling();

  @ParameterizedTest
  @ValueSource(strings = {"next", "prev-archive"})
  void sinceFollowsLinksUntilAPageIsPastTheDate(String rel) {
    site.serve("/2", rss(link(rel, "/3"), 7, 5));
    site.serve("/3", rss(link(rel, "/4"), 4, 3));
    polling.window = since(6);

    PollResult polled = polling.poll(site.serve("/1", rss(link(rel, "/2"), 9, 8)));

    assertThat(polling.ids).containsExactly("p9", "p8", "p7");
    assertThat(site.targets()).containsExactly("/1", "/2", "/3");
    assertThat(polled.filtered()).isEqualTo(3);
    assertThat(polled.notes()).isEmpty();
  }

  @Test
  void archiveThatStartsWithItsOldestIsWalkedToTheWindow() {
    site.serve("/2", rss(link("next", "/3"), 3, 4));
    site.serve("/3", rss("", 7, 8));
    polling.window = since(6);

    polling.poll(site.serve("/1", rss(link("next", "/2"), 1, 2)));

    assertThat(polling.ids).containsExactly("p7", "p8");
  }

  @Test
  void wordPressIsPagedUntilItsFirst404AndTheShortHistoryIsNoted() {
    site.serve("/feed?tag=a&paged=2", rss(WORDPRESS, 7, 6));
    polling.window = since(1);

    PollResult polled = polling.poll(site.serve("/feed?tag=a", rss(WORDPRESS, 9, 8)));

    assertThat(polled.status()).isEqualTo(OK);
    assertThat(polling.ids).containsExactly("p9", "p8", "p7", "p6");
    assertThat(polled.notes()).singleElement().asString().contains("ends on 2026-01-06");
  }

  @Test
  void serverThatIgnoresThePageNumberIsNotAskedForever() {
    polling.window = since(1);

    polling.poll(
        site.serve("/feed", r -> Reply.ok(rss(WORDPRESS, 9) + "<!--" + r.target() + "-->")));

    assertThat(site.targets()).containsExactly("/feed", "/feed?paged=2");
  }

  @Test
  void bloggerAdvancesByTheEntriesReceived() {
    String blogger = "<generator>Blogger</generator>";
    site.serve("/feed?start-index=4", rss(blogger, 6));
    site.serve("/feed?start-index=5", rss(blogger));
    polling.window = since(1);

    polling.poll(site.serve("/feed", rss(blogger, 9, 8, 7)));

    assertThat(site.targets())
        .containsExactly("/feed", "/feed?start-index=4", "/feed?start-index=5");
  }

  @Test
  void jsonFeedIsFollowedUntilItLoops() {
    String page =
        "{\"version\":\"https://jsonfeed.org/version/1.1\",\"next_url\":\"%s\",\"items\":[{\"id\":\"%s\"}]}";
    site.serve("/2", page.formatted(site.url("/1"), "b"));
    polling.window = since(1);

    polling.poll(site.serve("/1", page.formatted(site.url("/2"), "a")));

    assertThat(polling.ids).containsExactly("a", "b");
  }

  @Test
  void pinnedPostsNeitherEndTheWalkEarlyNorProlongIt() {
    site.serve("/feed?paged=2", rss(WORDPRESS, 30, 1, 8));
    site.serve("/feed?paged=3", rss(WORDPRESS, 30, 1, 4));
    site.serve("/feed?paged=4", rss(WORDPRESS, 30, 1, 3));
    polling.window = since(6);

    polling.poll(site.serve("/feed", rss(WORDPRESS, 30, 1, 9)));

    assertThat(polling.ids).contains("p9", "p8");
    assertThat(site.requests()).hasSize(3);
  }

  @Test
  void pagesNewerThanUntilAreWalkedThrough() {
    site.serve("/2", rss(link("next", "/3"), 1, 8));
    site.serve("/3", rss(6));
    polling.window = new Window(day(5), day(7));

    polling.poll(site.serve("/1", rss(link("next", "/2"), 1, 9)));

    assertThat(polling.ids).containsExactly("p6");
  }

  @Test
  void pageThatFailsMidwayFailsTheFeedAndKeepsThoseBeforeIt() {
    site.serve("/2", Reply.status(403));
    polling.window = since(1);

    PollResult polled = polling.poll(site.serve("/1", rss(link("next", "/2"), 9)));

    assertThat(polled.error()).isEqualTo("page 2: HTTP 403 Forbidden");
    assertThat(polling.ids).containsExactly("p9");
  }

  @Test
  void backfillBetweenPollsNeitherUsesNorSavesWhatWasSeen() {
    site.serve("/2", rss(7));
    String url = site.serve("/1", Reply.ok(rss(link("next", "/2"), 9, 8)).with("ETag", "\"a\""));
    FeedState polledOnce = polling.poll(url).state();
    assertThat(polling.ids).containsExactly("p9", "p8");

    polling.window = since(1);
    assertThat(polling.poll(url).state()).isEqualTo(polledOnce);
    assertThat(polling.ids).containsExactly("p9", "p8", "p7");
    assertThat(site.requests()).allMatch(request -> request.header("If-None-Match") == null);

    polling.window = Window.ALL;
    assertThat(polling.poll(url).status()).isEqualTo(NOT_MODIFIED);
  }

  @Test
  void pollAfterAnOutagePagesBackUntilItMeetsKnownPosts() {
    String url = site.serve("/feed", rss(WORDPRESS, 3, 2));
    polling.poll(url);
    site.serve("/feed", rss(WORDPRESS, 8, 7));
    site.serve("/feed?paged=2", rss(WORDPRESS, 6, 5));
    site.serve("/feed?paged=3", rss(WORDPRESS, 4, 3));
    site.serve("/feed?paged=4", rss(WORDPRESS, 2, 1));

    assertThat(polling.poll(url).notes()).isEmpty();
    assertThat(polling.ids).containsExactly("p8", "p7", "p6", "p5", "p4", "p3");
  }

  @Test
  void gapThatCannotBeClosedIsNotedEvenAcrossAnEmptyPoll() {
    polling.poll(site.serve("/feed", rss(2, 1)));
    assertThat(polling.poll(site.serve("/feed", rss())).notes()).isEmpty();

    assertThat(polling.poll(site.serve("/feed", rss(9, 8))).notes())
        .singleElement()
        .asString()
        .contains("possible gap");
  }

  @Test
  void brokenArchiveFailsOnePollAndThenLeavesANote() {
    polling.poll(site.serve("/feed", rss(1)));
    site.serve("/2", Reply.status(403));
    String url = site.serve("/feed", rss(link("next", "/2"), 9));

    assertThat(polling.poll(url).status()).isEqualTo(FAILED);
    assertThat(polling.poll(url).notes()).singleElement().asString().contains("gap", "403");
    assertThat(polling.poll(url).status()).isEqualTo(NOT_MODIFIED);
  }

  @Test
  void regeneratedGuidsAreNoGap() {
    polling.poll(site.serve("/feed", rss(2, 1)));

    assertThat(polling.poll(site.serve("/feed", rss(2, 1).replace("<guid>p", "<guid>q"))).notes())
        .isEmpty();
  }

  @Test
  void apiIsReadToItsEndOnEveryPollAndItsLastPageMayBeEmpty() {
    Contract oneEntry =
        new Contract(
            1, Contract.NewFields.EVOLVE, Contract.BadEntries.FAIL, 1, List.of(), Map.of());
    Feed api = api().contract(oneEntry).build();
    site.serve("/api?page=2", "{\"data\":[{\"id\":\"b\"}],\"more\":\"?page=3\"}");
    site.serve("/api?page=3", "{\"data\":[],\"more\":null}");
    assertThat(polling.poll(api).status()).isEqualTo(OK);
    site.serve("/api?page=2", "{\"data\":[{\"id\":\"c\"}]}");

    polling.poll(api);

    assertThat(polling.ids).containsExactly("a", "c");
  }

  @Test
  void apiIsPagedByItsLinkHeader() {
    site.serve("/api?page=2,x", Reply.ok("[{\"id\":\"b\"}]").with("Link", "</api>; rel=prev"));
    String links = "</api?page=9>; rel=\"last\", </api?page=2,x>; title=\"on\"; rel=\"next\"";

    polling.poll(site.serve("/api", Reply.ok("[{\"id\":\"a\"}]").with("Link", links)));

    assertThat(polling.ids).containsExactly("a", "b");
    assertThat(site.targets()).containsExactly("/api", "/api?page=2,x");
  }

  @Test
  void cursorInPlaceOfAnAddressFailsTheApi() {
    String url = site.serve("/api", "{\"data\":[{\"id\":\"a\"}],\"more\":2}");

    PollResult polled = polling.poll(Feed.from(url).name("api").items("data").next("more").build());

    assertThat(polled.error()).contains("cursor or a page number", "paginate");
    assertThat(polling.ids).isEmpty();
    assertThat(site.targets()).containsExactly("/api");
  }

  @Test
  void nextPageThatNoSettingPointsAtFailsTheApi() {
    String url = site.serve("/api", "{\"data\":[{\"id\":1}],\"links\":{\"next\":\"?page=2\"}}");

    assertThat(polling.poll(Feed.from(url).name("api").items("data").next("nxt").build()).error())
        .contains("/links/next", "nothing at nxt");
  }

  @Test
  void wordPressWithoutItsGeneratorIsKnownByItsAddress() {
    site.serve("/blog/feed/?paged=2", rss(7, 2));
    site.serve("/blog/feed/?paged=3", rss(1));
    polling.window = since(6);

    polling.poll(site.serve("/blog/feed/", rss(9, 8)));

    assertThat(polling.ids).containsExactly("p9", "p8", "p7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/feed/?a=1", "/feed/podcast/?a=1", "/?feed=podcast"})
  void wordPressWhosePlugInNamesTheGeneratorIsKnownByItsAddress(String target) {
    site.serve(target + "&paged=2", rss(7, 2));
    polling.window = since(6);

    polling.poll(site.serve(target, rss("<generator>Podcast Plugin/11.2</generator>", 9, 8)));

    assertThat(polling.ids).containsExactly("p9", "p8", "p7");
  }

  @Test
  void apiWhoseNextPageIsMissingFails() {
    site.serve("/api?page=2", Reply.status(404));

    assertThat(polling.poll(api().build()).error()).startsWith("page 2: HTTP 404");
  }

  private Feed.Builder api() {
    String url = site.serve("/api", "{\"data\":[{\"id\":\"a\"}],\"more\":\"?page=2\"}");
    return Feed.from(url).name("api").items("data").next("more");
  }

  private static Window since(int day) {
    return new Window(day(day), null);
  }

  private static Instant day(int day) {
    return Instant.parse("2026-01-%02dT00:00:00Z".formatted(day));
  }
}
