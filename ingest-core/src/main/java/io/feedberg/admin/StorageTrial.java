package io.feedberg.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.catalog.TableException;
import io.feedberg.config.Causes;
import io.feedberg.storage.FileDeletion;
import io.feedberg.storage.TableFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;

/** Finds out whether a table can be created, and a file in it written, read and deleted. */
record StorageTrial(ScratchTable scratch) {
  static final String ADVICE =
      "let this user write and read files there, and look at the store's credentials, region and endpoint";

  private static final String STEP = "storage";

  Finding run() {
    Table table;
    try {
      table = scratch.create();
    } catch (RuntimeException e) {
      return Finding.failed(
          STEP,
          "cannot create a table: " + Causes.oneLine(e),
          "let this user create tables in "
              + scratch.name().namespace()
              + ", and see that the catalog has a location for them that it can write to");
    }
    String probe = table.locationProvider().newDataLocation("probe");
    writeAndRead(table.io(), probe);
    if (new TableFolder(table).isManaged()) {
      return Finding.warning(
          STEP,
          "wrote and read a file; S3 Tables removes those that no snapshot names, such as the log of delivered files",
          "if feeds are folders of record files, turn off the table bucket's unreferenced file removal");
    } else if (FileDeletion.delete(table.io(), List.of(probe)).gone().isEmpty()) {
      return Finding.warning(
          STEP,
          "wrote and read " + probe + ", but cannot delete it, so unused files will stay",
          "let this user delete files there, and see that the catalog does not set s3.delete-enabled to false");
    }
    return Finding.ok(STEP, "wrote, read and deleted a file");
  }

  private static void writeAndRead(FileIO io, String location) {
    byte[] written = location.getBytes(UTF_8);
    try (OutputStream out = io.newOutputFile(location).createOrOverwrite()) {
      out.write(written);
    } catch (IOException | RuntimeException e) {
      throw new TableException("cannot write " + location, e);
    }
    try (InputStream in = io.newInputFile(location).newStream()) {
      if (!Arrays.equals(in.readAllBytes(), written)) {
        throw new IOException("it is not what was written");
      }
    } catch (IOException | RuntimeException e) {
      throw new TableException("cannot read " + location, e);
    }
  }
}
