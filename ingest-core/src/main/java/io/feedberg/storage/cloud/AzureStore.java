package io.feedberg.storage.cloud;

import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.file.datalake.DataLakeFileSystemClient;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.azure.adlsv2.ADLSFileIO;
import org.jspecify.annotations.Nullable;

/** Azure's blob service, which every storage account has, with a hierarchical namespace or not. */
record AzureStore(ADLSFileIO io) implements ObjectStore {

  static ObjectStore open(Map<String, String> properties) {
    ADLSFileIO io = new ADLSFileIO();
    io.initialize(properties);
    return new AzureStore(io);
  }

  @Override
  public Optional<StoredObject> find(String location) {
    try {
      BlobProperties blob =
          container(location).getBlobClient(ObjectPath.parse(location).key()).getProperties();
      return isFolder(blob.getMetadata())
          ? Optional.empty()
          : Optional.of(
              new StoredObject(
                  location,
                  blob.getBlobSize(),
                  blob.getLastModified().toInstant(),
                  blob.getETag()));
    } catch (BlobStorageException e) {
      if (e.getStatusCode() == 404) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public List<StoredObject> list(String prefix) {
    ObjectPath path = ObjectPath.parse(prefix);
    ListBlobsOptions options =
        new ListBlobsOptions()
            .setPrefix(path.key())
            .setDetails(new BlobListDetails().setRetrieveMetadata(true));
    return container(prefix).listBlobs(options, null).stream()
        .filter(blob -> !isFolder(blob.getMetadata()))
        .map(blob -> describe(path.locationOf(blob.getName()), blob.getProperties()))
        .toList();
  }

  private static StoredObject describe(String location, BlobItemProperties blob) {
    return new StoredObject(
        location, blob.getContentLength(), blob.getLastModified().toInstant(), blob.getETag());
  }

  private static boolean isFolder(@Nullable Map<String, String> metadata) {
    return metadata != null && Boolean.parseBoolean(metadata.get("hdi_isfolder"));
  }

  private BlobContainerClient container(String location) {
    if (!ObjectPath.parse(location).bucket().contains("@")) {
      throw new IllegalArgumentException(
          "a location on Azure is abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/PATH");
    }
    DataLakeFileSystemClient files = io.client(location);
    return new BlobContainerClientBuilder()
        .pipeline(files.getHttpPipeline())
        .endpoint(files.getFileSystemUrl().replaceFirst("\\.dfs\\.", ".blob."))
        .buildClient();
  }

  @Override
  public InputStream read(String location) {
    return io.newInputFile(location).newStream();
  }

  @Override
  public void close() {
    io.close();
  }
}
