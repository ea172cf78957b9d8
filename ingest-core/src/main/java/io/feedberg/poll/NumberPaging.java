package io.feedberg.poll;

import io.feedberg.config.ApiSettings;
import io.feedberg.config.Checksum;
import io.feedberg.config.FeedException;
import io.feedberg.parse.Document;
import io.feedberg.source.http.Address;
import io.feedberg.source.http.FetchException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts a page number or an offset up, from the source's own if it has one. */
final class NumberPaging implements ApiPaging {
  private final ApiSettings.Paginate paginate;
  private final Address start;
  private final Set<String> contents = new HashSet<>();
  private long number;

  /** Pages may count from 0 or from 1. Only asking for page 1 shows whether it was the first. */
  private final boolean hasUnknownBase;

  NumberPaging(ApiSettings.Paginate paginate, Address start) {
    this.paginate = paginate;
    this.start = start;
    Long given = start.number(paginate.param());
    this.number = given == null ? 0 : given;
    this.hasUnknownBase = given == null && paginate.style() == ApiSettings.Paginate.Style.PAGE;
  }

  /** A short page is no end, since an API may filter a page after it has cut it. */
  @Override
  public @Nullable Address next(ApiPage page) {
    boolean isPage = paginate.style() == ApiSettings.Paginate.Style.PAGE;
    if (page.entries() == 0 && page.envelope().saysMore() && !isPage) {
      throw page.cutShort("it has no records, so `paginate` has no next offset");
    }
    boolean isLast =
        page.envelope().saysLast() || (page.entries() == 0 && !page.envelope().saysMore());
    return isLast ? null : advance(isPage ? 1 : page.entries());
  }

  private Address advance(long by) {
    number += by;
    return start.with(paginate.param(), Long.toString(number));
  }

  /** The bytes would not do, since an answer may tell its time or its page's number. */
  @Override
  public boolean repeats(Document.Records records) {
    String[] digest = {""};
    records.scan(
        entry -> {
          digest[0] = Checksum.of(digest[0] + entry.fields());
          return true;
        });
    return !digest[0].isEmpty() && !contents.add(digest[0]);
  }

  /** Past its end, an API may give its last page again. So does one that ignores the parameter. */
  @Override
  public @Nullable Address afterRepeat(ApiPage last) {
    if (hasUnknownBase && number == 1) {
      return advance(1);
    }
    boolean hasTotal = last.envelope().records() > 0 || last.envelope().pages() > 0;
    if (last.signOfMore() != null || (last.pages() == 1 && !hasTotal)) {
      throw new FeedException(
          "it repeats an earlier page, so the API seems to ignore the parameter "
              + paginate.param()
              + "; check `paginate`");
    }
    return null;
  }

  @Override
  public boolean isPastEnd(FetchException failure, ApiPage last) {
    return (failure.status() == 404 || failure.status() == 204) && last.signOfMore() == null;
  }
}
