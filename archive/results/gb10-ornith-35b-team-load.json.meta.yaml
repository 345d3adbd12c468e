credit:
  publisher: Skilak Keep
