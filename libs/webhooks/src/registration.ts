import { Courier } from './delivery/courier.js';
import { Deliveries } from './delivery/deliveries.js';
import { DeliveryJob } from './delivery/delivery-job.js';
import { Endpoints } from './delivery/endpoints.js';
import { endpointsSlice } from './domain/endpoints.js';
import { feedProjection } from './feed/feed-index.js';
import { Feed } from './feed/feed.js';
import { LongPolls } from './feed/long-polls.js';
import { NoticeViews } from './feed/notice-views.js';

export const webhooksFeature = {
  slices: [endpointsSlice],
  projections: [feedProjection],
  services: [Feed, NoticeViews, LongPolls, Endpoints, Deliveries, Courier],
  jobs: [DeliveryJob],
};
